// launch: grid=1 block=64
// args: f32[768]=0 f64[768]=0 i64[512]=0 f32[128]=-3000..3000 f64[128]=-1e12..1e12 u32[64]=any
#define each(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
#define PARTS(T, out, a, b, ldexp, frexp)                                                             \
  {                                                                                                   \
    int exponent;                                                                                     \
    out[0] = each(round, a), out[1] = each(ceil, a / 7), out[2] = each(rint, b / 4);                  \
    out[3] = ldexp(a, (int)(n % 400) - 200), out[4] = frexp(b, &exponent), out[5] = exponent;         \
    out[6] = each(sqrt, each(abs, a)), out[7] = ldexp(a, -(int)(n % 140)) / b;                        \
    out[8] = each(min, each(max, a, (T)-5), (T)40), out[9] = each(fma, a, -b, a);                     \
    out[10] = (T)(long)((ulong)n * n) + (T)((ulong)n << 31), out[11] = each(trunc, b) - each(floor, a);      \
  }
kernel void float_parts(global float *narrow, global double *wide, global long *whole, global const float *x,
                        global const double *y, global const uint *bits) {
  uint i = get_global_id(0), n = bits[i];
  float a = x[i], b = x[i + 64], any = as_float(n);
  double c = y[i], d = y[i + 64];
  narrow += i * 12, wide += i * 12, whole += i * 8;
  PARTS(float, narrow, a, b, __builtin_ldexpf, __builtin_frexpf)
  PARTS(double, wide, c, d, __builtin_ldexp, __builtin_frexp)
  whole[0] = (long)c, whole[1] = (ulong)each(abs, d), whole[2] = (long)(a * b * 1e9f);
  whole[3] = __builtin_isnormal(any) + 2 * __builtin_isfinite(any * any) + 4 * __builtin_isinf((double)any * 1e300);
  whole[4] = as_uint((float)c), whole[5] = __builtin_isnan(any) ? 0 : as_uint(1.0f / any);
  whole[6] = __builtin_isnan(any) ? 0 : as_uint(each(sqrt, each(abs, any)));
  whole[7] = __builtin_astype((half)(c / 1e8), short);
}
