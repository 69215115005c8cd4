// Variables, spills and stack arguments that lie beyond the reach of an immediate.
#include "runtime.h"

__attribute__((noinline)) long fill(long a, long b, long c, long d, long e, long f, long g, long h, long i, int j) {
  char low[5000];
  long middle[700];
  short high[3000];
  memset(low, a, sizeof low);
  for (int at = 0; at < COUNT(middle); at++) middle[at] = at * b + i;
  for (int at = 0; at < COUNT(high); at++) high[at] = at * c - j;
  opaque((long)low + (long)middle + (long)high);
  return low[4999] + middle[699] * d + high[2999] * e + middle[opaque(f)] + high[opaque(g)] + h + i * j;
}
int main(void) {
  for (long n = 1; n < 3; n++) print("%ld\n", fill(n, 2, 3, 4, 5, 6, 7, 8, n * 9, -10));
  return 0;
}
