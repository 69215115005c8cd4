// A loop whose body is longer than a conditional branch reaches.
#include "runtime.h"

#define ONE(n) if (x & 1ul << (n) % 61) x = x * 0x9e3779b97f4a7c15 + (n); else x ^= opaque(x >> 3);
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define MORE(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12) FOUR(n + 16) FOUR(n + 20)
int main(void) {
  uint64_t x = opaque(5);
  for (int round = 0; round < opaque(6); round++) {
    if (round % 3 != 1) { MORE(0) MORE(24) MORE(48) MORE(72) MORE(96) MORE(120) }
    print("%lx\n", x);
  }
  return 0;
}
