// Primes, in a table of bits.
#include "runtime.h"

static uint8_t composite[500];
int main(void) {
  int count = 0;
  for (unsigned n = 2; n < 8 * sizeof composite; n++) {
    if (composite[n / 8] >> n % 8 & 1) continue;
    if (++count % 25 == 0) print("%d %u\n", count, n);
    for (unsigned multiple = n * n; multiple < 8 * sizeof composite; multiple += n) composite[multiple / 8] |= 1 << multiple % 8;
  }
  return 0;
}
