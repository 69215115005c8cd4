// Irreducible loops: Duff's device, and jumps into the middle of one.
#include "runtime.h"

static void copy(short *to, const short *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3: *to++ = *from++ + 1;
    case 2: *to++ = *from++ + 2;
    case 1: *to++ = *from++ + 3; } while (--rounds > 0);
  }
}
static int wander(unsigned x) {
  int steps = 0;
  if (x & 1) goto odd;
even:
  x /= 2, steps++;
  if (x <= 1) return steps;
  if (x % 2 == 0) goto even;
odd:
  x = 3 * x + 1, steps += 100;
  goto even;
}
int main(void) {
  short from[12] = {-1, 2, -3, 4, -5, 6, -7, 8, -9, 10, -11, 12};
  for (int count = 1; count <= 12; count++) {
    short to[12] = {0};
    copy(to, from, opaque(count));
    print("%d %d %d\n", to[0], to[count - 1], wander(opaque(count * 9)));
  }
  return 0;
}
