// Checked and saturating arithmetic.
#include "runtime.h"

static const int64_t values[] = {0, 1, -1, 127, -128, 46341, INT32_MAX, INT32_MIN, 3037000500, INT64_MAX, INT64_MIN};
#define SHOW(type) do { \
    type a = x, b = y, sum, rest, product; \
    print("%d%d%d ", __builtin_add_overflow(a, b, &sum), __builtin_sub_overflow(a, b, &rest), __builtin_mul_overflow(a, b, &product)); \
    print("%lx %lx ", (long)(sum ^ rest ^ product), (long)(__builtin_elementwise_add_sat(a, b) ^ __builtin_elementwise_sub_sat(a, b))); \
  } while (0)
int main(void) {
  for (int i = 0; i < COUNT(values); i++)
    for (int j = i % 2; j < COUNT(values); j += 2) {
      int64_t x = opaque(values[i]), y = opaque(values[j]);
      SHOW(int8_t); SHOW(uint16_t); SHOW(int32_t); SHOW(uint32_t); SHOW(int64_t); SHOW(uint64_t);
      putchar('\n');
    }
  return 0;
}
