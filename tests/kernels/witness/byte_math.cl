// launch: grid=1 block=64
// args: u32[768]=0 u32[192]=any
VECTOR(char, 4); VECTOR(ushort, 2);
#define each(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
kernel void byte_math(global uint *out, global const uint *in) {
  uint i = get_global_id(0), a = in[i], b = in[i + 64], c = in[i + 128];
  uchar4 u = __builtin_astype(a, uchar4), v = __builtin_astype(b, uchar4);
  char4 s = __builtin_astype(a, char4), t = __builtin_astype(b, char4);
  short2 p = __builtin_astype(a, short2), q = __builtin_astype(b, short2);
  out += i * 12;
  out[0] = u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w + c;
  out[1] = s.x * t.x + s.y * t.y + s.z * t.z + s.w * t.w + c;
  out[2] = s.x * v.x + s.y * v.y + s.z * v.z + s.w * v.w + c;
  out[3] = (uint)(p.x * q.x) + (uint)(p.y * q.y) + c;
  out[4] = as_uint(__builtin_shufflevector(u, v, 6, 0, 5, 3));
  out[5] = as_uint(each(add_sat, u, v)) ^ as_uint(each(sub_sat, s, t));
  out[6] = max(a, b) - min(a, b) + c;
  out[7] = max(min((int)a, (int)b), min(max((int)a, (int)b), (int)c));
  out[8] = (a & c | b & ~c) + __builtin_rotateright32(a, c) + (a >> (b & 15) & 0x7ff);
  out[9] = ((long)((int)a >> 8) * ((int)b >> 8) >> 32) + (a & 0xffffff) * (b & 0xffffff);
  out[10] = as_uint((uchar4)(min(max((int)a >> 22, 0), 255), min(max((int)b >> 22, 0), 255), u.w >> 1, s.y >> 3));
  out[11] = as_uint((short2)(min(max((int)a >> 14, -32768), 32767), min(max((int)b >> 14, -32768), 32767)));
}
