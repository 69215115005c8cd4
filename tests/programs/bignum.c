// 100 factorial in limbs of 64 bits, and 128-bit sums, shifts and comparisons.
#include "runtime.h"

typedef unsigned __int128 Wide;
int main(void) {
  uint64_t limbs[10] = {1};
  for (uint64_t factor = 2; factor <= 100; factor++) {
    Wide carry = 0;
    for (int at = 0; at < COUNT(limbs); at++) {
      carry += (Wide)limbs[at] * opaque(factor);
      limbs[at] = carry;
      carry >>= 64;
    }
  }
  for (int at = 1; at < COUNT(limbs); at++) {
    Wide value = (Wide)limbs[at] << 64 | limbs[at - 1];
    int by = opaque(at * 13);
    print("%q %q %q %d\n", value << by, (__int128)value >> by, value * value - by, (__int128)value < (__int128)limbs[3]);
  }
  return 0;
}
