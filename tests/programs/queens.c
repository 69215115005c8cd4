// Backtracking, with masks.
#include "runtime.h"

static int place(unsigned all, unsigned columns, unsigned left, unsigned right) {
  int ways = columns == all;
  for (unsigned open = all & ~(columns | left | right); open; open &= open - 1) {
    unsigned bit = open & -open;
    ways += place(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return ways;
}
int main(void) {
  for (int size = 1; size <= 7; size++) print("%d %d\n", size, place((1u << size) - 1, 0, 0, 0));
  return 0;
}
