// launch: grid=2 block=128
// args: u32[16]=0..99 u64[8]=0..99 f32[4]=0 u32[256]=any
#define ATOMIC(name, p, v) __atomic_fetch_##name(p, v, __ATOMIC_RELAXED)
kernel void every_atomic(global uint *words, global ulong *longs, global float *floats, global const uint *in) {
  local uint shared[4];
  local ulong shared_long;
  local float shared_float;
  uint i = get_local_id(0), n = in[get_global_id(0)];
  if (i < 4) shared[i] = 7, shared_long = 1, shared_float = 0;
  barrier();
  ATOMIC(add, &words[0], n), ATOMIC(sub, &words[1], n), ATOMIC(xor, &words[2], n), ATOMIC(and, &words[3], n | ~8u);
  ATOMIC(min, (global int *)&words[4], (int)n), ATOMIC(max, &words[5], n), ATOMIC(add, &words[6], 3);
  ATOMIC(add, &longs[0], (ulong)n << 9), ATOMIC(max, (global long *)&longs[1], (long)(n >> 1) * (int)n), ATOMIC(or, &longs[2], n);
  ATOMIC(add, &floats[0], (float)(n & 15)), ATOMIC(max, &floats[1], (float)n);
  ATOMIC(add, &shared[0], n), ATOMIC(min, &shared[1], n & 255), ATOMIC(xor, &shared[2 + (n & 1)], n);
  ATOMIC(add, &shared_long, (ulong)n * n), ATOMIC(add, &shared_float, (float)(n & 7));
  ATOMIC(add, (global uchar *)&words[7] + (n & 3), (uchar)(n >> 8));
  barrier();
  if (i < 4) words[8 + get_group_id(0) * 4 + i] = shared[i];
  if (i == 0) longs[4 + get_group_id(0)] = shared_long, floats[2 + get_group_id(0)] = shared_float;
}
