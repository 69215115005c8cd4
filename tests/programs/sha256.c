// The rounds of SHA-256, over made-up constants.
#include "runtime.h"

static uint32_t right(uint32_t x, int by) { return x >> by | x << (32 - by); }
int main(void) {
  uint64_t state = 7;
  uint32_t w[64], v[8];
  for (int at = 0; at < 16; at++) w[at] = v[at % 8] = next_random(&state);
  for (int at = 16; at < 64; at++) {
    uint32_t x = w[at - 15], y = w[at - 2];
    w[at] = w[at - 16] + (right(x, 7) ^ right(x, 18) ^ x >> 3) + w[at - 7] + (right(y, 17) ^ right(y, 19) ^ y >> 10);
  }
  for (int at = 0; at < 64; at++) {
    uint32_t a = v[0], e = v[4];
    uint32_t first = v[7] + (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + ((e & v[5]) ^ (~e & v[6])) + at * 0x428a2f98u + w[at];
    uint32_t second = (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
    for (int index = 7; index; index--) v[index] = v[index - 1];
    v[4] += first, v[0] = first + second;
  }
  for (int at = 0; at < 8; at++) print("%x\n", v[at]);
  return 0;
}
