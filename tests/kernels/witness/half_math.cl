// launch: grid=1 block=64
// args: f16[1536]=0 i16[512]=0 f16[256]=-9..9 i16[256]=any
// from: gfx8
#define each(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
kernel void half_math(global half2 *out, global short2 *whole, global const half2 *in, global const short2 *bits) {
  uint i = get_global_id(0);
  half2 a = in[i], b = in[i + 64];
  short2 m = bits[i], n = bits[i + 64];
  out += i * 12;
  out[0] = a.yx * -b + (half2)(1.0h, 0.5h);
  out[1] = each(min, a, b.xx) - each(max, each(abs, a), b);
  out[2] = each(floor, a) + each(trunc, b) * each(rint, a.yx);
  out[3] = a / b;
  out[4] = each(copysign, a, b);
  out[5] = __builtin_convertvector(m, half2);
  out[6] = (half2)((half)((float)a.y * (float)b.x + 3.0f), b.y);
  out[7] = (half2)(a.x, (half)((float)a.x - (float)b.y));
  out[8] = each(min, each(max, a, (half2)0.0h), (half2)1.0h);
  out[9] = a < b ? a : -b;
  out[10] = each(sqrt, each(abs, a));
  out[11] = (half2)((half)((double)a.x * 1.1), (half)(uchar)m.y);
  whole += i * 4;
  whole[0] = each(add_sat, m, n) ^ each(sub_sat, m, n.yx);
  whole[1] = m * n + (m >> (n & (short2)15));
  whole[2] = each(max, m, n) - each(abs, m >> (short2)1);
  whole[3] = __builtin_convertvector(a * b, short2);
}
