// Quicksort on signed shorts, and insertion sort on unsigned words.
#include "runtime.h"

static void quick(int16_t *first, int16_t *last) {
  if (first >= last) return;
  int16_t pivot = first[(last - first) / 2], *low = first, *high = last;
  while (low <= high) {
    while (*low < pivot) low++;
    while (*high > pivot) high--;
    if (low > high) break;
    int16_t held = *low;
    *low++ = *high, *high-- = held;
  }
  quick(first, high), quick(low, last);
}
int main(void) {
  uint64_t state = 11;
  int16_t shorts[60];
  uint32_t words[60];
  for (int at = 0; at < 60; at++) {
    uint32_t word = shorts[at] = next_random(&state);
    int to = at;
    for (; to && words[to - 1] > word; to--) words[to] = words[to - 1];
    words[to] = word;
  }
  quick(shorts, shorts + 59);
  for (int at = 0; at < 60; at++) print("%d %u\n", shorts[at], words[at]);
  return 0;
}
