// Powers of a matrix modulo a prime.
#include "runtime.h"

typedef struct { uint32_t at[3][3]; } Matrix;
static Matrix times(const Matrix *a, const Matrix *b) {
  Matrix product = {0};
  for (unsigned i = 0; i < 3; i++)
    for (unsigned j = 0; j < 3; j++)
      for (unsigned k = 0; k < 3; k++) product.at[i][j] = (product.at[i][j] + (uint64_t)a->at[i][k] * b->at[k][j]) % 4294967291u;
  return product;
}
int main(void) {
  Matrix base = {{{1, 1, 1}, {1, 0, 0}, {0, 1, 0}}}, power = {{{1}, {0, 1}, {0, 0, 1}}};
  for (uint64_t exponent = opaque(0xfedcba987); exponent; exponent >>= 1, base = times(&base, &base)) {
    if (exponent & 1) power = times(&power, &base);
    print("%u %u\n", power.at[0][0], power.at[2][1]);
  }
  return 0;
}
