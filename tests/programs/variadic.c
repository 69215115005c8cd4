// Variadic functions, whose arguments run from registers on to the stack.
#include <stdarg.h>
#include "runtime.h"

static long weigh(int count, va_list list) {
  long total = 0;
  while (count--) total = total * 3 + va_arg(list, int);
  return total;
}
static long twice(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  long total = weigh(count, list) * 1000 + weigh(count / 2, copy);
  va_end(copy), va_end(list);
  return total;
}
static void mixed(long a, long b, long c, long d, long e, long f, long g, long h, const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  for (; *kinds; kinds++) print("%q ", *kinds == 'w' ? va_arg(list, __int128) : va_arg(list, Pair).high + a + h);
  va_end(list);
}
int main(void) {
  print("%ld %ld %ld\n", twice(0), twice(3, -1, 2, 3), twice(11, 1, 2, 3, 4, 5, 6, 7, -8, 9, 10, 11));
  mixed(1, 2, 3, 4, 5, 6, 7, 8, "wpw", (__int128)opaque(5) << 64, (Pair){6, 7}, (__int128)-9);
  putchar('\n');
  return 0;
}
