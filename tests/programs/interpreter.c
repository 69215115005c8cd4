// Dense and sparse switches.
#include "runtime.h"

enum { PUSH, ADD, MULTIPLY, DUPLICATE, SWAP, DECREMENT, JUMP_UNLESS_ZERO, SHOW, OVER, HALT };
static signed char code[] = {PUSH, 1, PUSH, 15, SWAP, OVER, MULTIPLY, SHOW, PUSH, -3, ADD, SWAP, DECREMENT, DUPLICATE, JUMP_UNLESS_ZERO, 4, HALT};
static const char *kind(long value) {
  switch (value % 1000003) {
    case 0: case 15: case 168: return "small";
    case -1: case 2145: case 25704: return "middling";
    case 282711: return "large";
    case 1L << 40: case -999999: case 827074: return "rare";
    default: return "other";
  }
}
int main(void) {
  long stack[8], *top = stack, held;
  for (const signed char *at = (void *)opaque((long)code);;) switch (*at++) {
    case PUSH: *++top = *at++; break;
    case ADD: top--, *top += top[1]; break;
    case MULTIPLY: top--, *top *= top[1]; break;
    case DUPLICATE: top++, *top = top[-1]; break;
    case OVER: top++, *top = top[-2]; break;
    case SWAP: held = *top, *top = top[-1], top[-1] = held; break;
    case DECREMENT: --*top; break;
    case JUMP_UNLESS_ZERO: at = *top-- ? code + *at : at + 1; break;
    case SHOW: print("%ld %s\n", *top, kind(*top)); break;
    default: return 0;
  }
}
