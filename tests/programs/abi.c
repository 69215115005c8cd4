// Every kind of argument, in registers and on the stack, to and from clang's code.
#include "runtime.h"

static Pair relay(MANY) {
  o.words[4] += o.words[0];
  Pair first = show_many(a + 1, b + 1, c * 999, d + 1, e, f + 9, g, h + j, !i, j, k - 1, l * 20, m, n, o);
  Pair (*indirect)(MANY) = (Pair (*)(MANY))opaque((long)show_many);
  Pair second = indirect(a - 128, b * 3, c, d * 3, e, f, g, h, i, j, k, l, first, n, o);
  return (Pair){first.high, second.high};
}
int main(void) {
  call_with_many(relay);
  __int128 wide = (__int128)opaque(3) << 70 | 5;
  print("%q %d %q %d %q %d %q\n", wide, 1, -wide, 2, wide * 3, 3, wide >> 3);
  return 0;
}
