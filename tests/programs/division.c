// Every width and sign, by variables and by constants.
#include "runtime.h"

static const int64_t values[] = {1, -1, 7, -7, 100, 255, -32768, 65535, INT32_MAX, INT32_MIN + 1, 0xfffffffe, INT64_MAX, INT64_MIN + 1};
#define SHOW(type) do { \
    type a = x, b = y; \
    if (b) print("%ld %ld ", (long)(type)(a / b), (long)(type)(a % b)); \
    print("%ld %ld %ld ", (long)(a / 7), (long)(a % 10), (long)(a / -16)); \
  } while (0)
int main(void) {
  for (int i = 0; i < COUNT(values); i++)
    for (int j = i % 3; j < COUNT(values); j += 3) {
      int64_t x = opaque(values[i]), y = opaque(values[j]);
      SHOW(int8_t); SHOW(uint16_t); SHOW(int32_t); SHOW(uint32_t); SHOW(int64_t); SHOW(uint64_t);
      putchar('\n');
    }
  return 0;
}
