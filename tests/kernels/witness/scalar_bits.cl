// launch: grid=16 block=1
// args: u64[320]=0 u64[32]=any
#define each(name, ...) __builtin_elementwise_##name(__VA_ARGS__)
kernel void scalar_bits(global ulong *restrict out, global const ulong *restrict in) {
  uint i = get_group_id(0);
  ulong a = in[i], b = in[i + 16] >> (i * 4);
  uint m = a, n = b;
  out += i * 20;
  out[0] = __builtin_clzl(b | 1) + 64 * __builtin_ctzl(a << i | 1ul << 63) + 4096 * __builtin_popcountl(a);
  out[1] = __builtin_bitreverse64(a) ^ __builtin_bswap64(b);
  out[2] = __builtin_clrsb(n) + 64 * __builtin_clrsbl(-b);
  out[3] = (long)(a << 13) >> 40;
  out[4] = a >> 7 & 0x3fffffffff;
  out[5] = ((1ul << (n & 31)) - 1) << (m & 31);
  out[6] = each(add_sat, (int)m, (int)n) ^ each(sub_sat, m, n);
  out[7] = each(add_sat, (long)a, (long)b);
  out[8] = a * b + (unsigned __int128)a * b / ((unsigned __int128)1 << 64);
  out[9] = a / (b | 1) + (long)a % 1000003;
  out[10] = each(abs, (int)m - (int)n >> 1) + max((int)m, (int)n);
  out[11] = (m & 0xffff | n << 16) ^ (m >> 16 | n & 0xffff0000);
  out[12] = ~(a & b) ^ (a | ~b);
  out[13] = __builtin_rotateleft64(a, n);
  out[14] = (m << 3) + n;
  out[15] = (char)m * (short)n;
  out[16] = as_uint((float)m * 0.5f + (float)(int)n);
  out[17] = a < b ? m | 1u << (n & 31) : m & ~(1u << (n & 31));
  out[18] = __builtin_astype((half)(short)m + (half)(uchar)n, ushort);
  out[19] = a + 0x80000000ul & 0xffffffff80000001ul ^ (long)b >> 3;
}
