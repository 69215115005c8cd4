// Copies and fills of every small size and alignment, some of which overlap.
#include "runtime.h"

int main(void) {
  unsigned char bytes[96];
  for (int size = 0; size < 40; size += 3) {
    for (int at = 0; at < COUNT(bytes); at++) bytes[at] = at * 7;
    __builtin_memmove(bytes + size % 5, bytes + 2, opaque(size));
    __builtin_memset(bytes + 41 + size % 3, size, opaque(size / 2));
    __builtin_memcpy(bytes + 70, bytes + opaque(size), 23);
    __builtin_memmove(bytes + 5, bytes + opaque(1), 19);
    uint64_t hash = 0;
    for (int at = 0; at < COUNT(bytes); at++) hash = hash * 257 + bytes[at];
    print("%lx\n", hash);
  }
  return 0;
}
