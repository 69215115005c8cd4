// Dynamic programming over a table on the stack.
#include "runtime.h"

static int least(int a, int b) { return a < b ? a : b; }
static int distance(const char *from, const char *to) {
  unsigned char cost[16][16];
  int i = 0, j = 0;
  for (; i == 0 || from[i - 1]; i++)
    for (j = 0; j == 0 || to[j - 1]; j++)
      cost[i][j] = !i || !j ? i + j
                            : least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (from[i - 1] != to[j - 1]));
  return cost[i - 1][j - 1];
}
int main(void) {
  const char *words[] = {"", "kitten", "sitting", "register", "allocator"};
  for (int i = 0; i < COUNT(words); i++)
    for (int j = 0; j < COUNT(words); j++) print("%s %s %d\n", words[i], words[j], distance(words[i], words[j]));
  return 0;
}
