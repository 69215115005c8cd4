// Straight-line kernels for the r600 suite. Each work-item has 8 words of input and 16 of output.
#define ALONG(axis) (__builtin_r600_read_tgid_##axis() * 35 + __builtin_r600_read_tidig_##axis())
#define ID ((__builtin_r600_read_tgid_y() * 2 + __builtin_r600_read_tidig_y()) * 70 + ALONG(x))
#define KERNEL(name, type) \
  kernel void name(global type *out, global const type *in, uint a, float f, char b, short s)
#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))

KERNEL(saxpy, int4) {
  float4 x = __builtin_convertvector(in[2 * ID], float4), y = __builtin_convertvector(in[2 * ID + 1], float4);
  out[4 * ID] = __builtin_astype(f * x + y, int4);
}

KERNEL(chacha_round, uint4) {
  uint4 w = in[2 * ID], x = in[2 * ID + 1], y = w + a, z = x ^ ID;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    w += x, z ^= w, z = ROTATE(z, 16), y += z, x ^= y, x = ROTATE(x, 12);
    w += x, z ^= w, z = ROTATE(z, 8), y += z, x ^= y, x = ROTATE(x, 7);
    x = x.yzwx, y = y.zwxy, z = z.wxyz;
  }
  out[4 * ID] = w, out[4 * ID + 1] = x, out[4 * ID + 2] = y, out[4 * ID + 3] = z;
}

KERNEL(blend, uchar) {
#pragma unroll
  for (int i = 0; i < 5; i++) out[64 * ID + i] = (in[32 * ID + i] * (uchar)b + in[32 * ID + 7 + i] * 77) / 511;
}

KERNEL(samples, short) {
#pragma unroll
  for (int i = 0; i < 3; i++) {
    int x = in[16 * ID + i] * s >> 12;
    out[32 * ID + i] = x > 32767 ? 32767 : x < -32768 ? -32768 : x;
  }
}

KERNEL(gather, uint) { out[16 * ID] = in[in[in[8 * ID] % 2240] % 2240] + in[(8 * ID + a) % 2240]; }

KERNEL(read_back, uint) {
  out[16 * ID] = a;
  out[16 * ID + (in[8 * ID] & 1)] = ID;
  out[16 * ID + 2] = out[16 * ID] + 1;
}

KERNEL(high_product, uint) {
  ulong product = (ulong)in[8 * ID] * in[8 * ID + 1] + a;
  out[16 * ID] = product >> 32 ^ product >> 7;
}

KERNEL(matrix, int) {
#pragma unroll
  for (int i = 0; i < 16; i++) {
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) sum += (float)(in[i / 4 * 4 + k] >> 20) * (float)(in[8 * ID + k + i % 4] >> 20);
    out[16 * ID + i] = sum;
  }
}
