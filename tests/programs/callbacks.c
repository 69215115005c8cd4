// Calls through pointers, and addresses in initialisers.
#include "runtime.h"

static int8_t twice(int8_t x) { return x * 2; }
static int8_t negated(int8_t x) { return -x; }
static int8_t squared(int8_t x) { return x * x; }
struct Entry { const char *name; int8_t (*apply)(int8_t); const struct Entry *next; };
const struct Entry entries[] = {{"twice", twice, &entries[2]}, {"negated", negated, 0}, {"squared", squared, &entries[1]}};
extern int absent(void) __attribute__((weak));
int main(void) {
  int8_t value = 7;
  for (int round = 0; round < 4; round++)
    for (const struct Entry *it = (void *)opaque((long)entries); it; it = it->next)
      print("%s %d\n", it->name, value = it->apply(value + 100));
  return absent ? absent() : 0;
}
