// Deep and mutual recursion.
#include "runtime.h"

static int ackermann(int m, int n) { return !m ? n + 1 : !n ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1)); }
long male(long n);
long female(long n) { return n ? n - male(female(n - 1)) : 1; }
long male(long n) { return n ? n - female(male(n - 1)) : 0; }
int main(void) {
  for (int n = 0; n < 4; n++) print("%d %d\n", ackermann(2, n), ackermann(opaque(3), n));
  for (int n = 0; n < 20; n++) print("%ld %ld\n", female(n), male(n));
  return 0;
}
