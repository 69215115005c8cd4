// Open addressing, in a global that starts as zeros.
#include "runtime.h"

static struct { uint64_t key; int16_t count; } slots[67];
static int16_t *find(uint64_t key) {
  unsigned at = key * 0x9e3779b97f4a7c15 % COUNT(slots);
  while (slots[at].key && slots[at].key != key) at = (at + 1) % COUNT(slots);
  slots[at].key = key;
  return &slots[at].count;
}
int main(void) {
  uint64_t state = 9;
  for (int round = 0; round < 400; round++) *find(next_random(&state) % 50 + 1) -= round;
  for (int at = 0; at < COUNT(slots); at++) print("%lu %d\n", slots[at].key, slots[at].count);
  return 0;
}
