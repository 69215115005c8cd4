// The builtins that Zbb has instructions for.
#include "runtime.h"

int main(void) {
  uint64_t state = 1;
  for (int round = 0; round < 40; round++) {
    uint64_t x = next_random(&state) >> round | 1ul << round % 7;
    uint32_t y = x | 1u << round % 32;
    print("%d %d %d %d ", __builtin_popcountl(x), __builtin_popcount(y), __builtin_clzl(x), __builtin_clz(y));
    print("%d %d %d %d ", __builtin_ctzl(x), __builtin_ctz(y), __builtin_parityl(x), __builtin_ffs(y));
    print("%lx %x %x ", __builtin_bswap64(x), __builtin_bswap32(y), __builtin_bswap16(y));
    print("%lx %x %x ", __builtin_bitreverse64(x), __builtin_bitreverse32(y), __builtin_bitreverse8(y));
    print("%lx %x %x\n", __builtin_rotateleft64(x, round), __builtin_rotateright32(y, round), __builtin_rotateleft8(y, 3));
  }
  return 0;
}
