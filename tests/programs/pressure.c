// More live values than registers, which trade places round a loop that calls.
#include "runtime.h"

#define EACH(do) do(a, b) do(b, c) do(c, d) do(d, e) do(e, f) do(f, g) do(g, h) do(h, i) do(i, j) do(j, k) do(k, l) \
  do(l, m) do(m, n) do(n, o) do(o, p) do(p, q) do(q, r) do(r, s) do(s, t) do(t, u) do(u, v) do(v, w) do(w, x) \
  do(x, y) do(y, z) do(z, A) do(A, B) do(B, C) do(C, D) do(D, E) do(E, F) do(F, held)
#define DECLARE(this, next) uint64_t this = opaque(next_random(&state));
#define SHIFT(this, next) this = next;
#define MIX(this, next) this += next >> 7;
#define SHOW(this, next) print("%lx\n", this);
int main(void) {
  uint64_t state = 3;
  EACH(DECLARE)
  for (int round = 0; round < opaque(50); round++) {
    uint64_t held = a;
    EACH(SHIFT)
    if (opaque(held) & 1) { EACH(MIX) }
  }
  EACH(SHOW)
  return 0;
}
