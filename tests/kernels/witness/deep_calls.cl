// launch: grid=1 block=96
// args: u32[96]=0 u32[96]=any
// from: gfx7
// llc: wrong before gfx9
// There it reads the aperture of scratch memory through a null pointer to the hidden arguments.
VECTOR(uint, 16); VECTOR(uint, 8);
static __attribute__((noinline)) uint twice(const uint *anywhere) { return 2 * *anywhere; }
static __attribute__((noinline)) uint descend(uint depth, const uint *above, const uint *shared) {
  uint here[5] = {depth, *above, shared[depth], 3, 4};
  return twice(depth & 1 ? &here[*above % 5] : shared) * 3 + here[depth % 5];
}
kernel void deep_calls(global uint *out, global const uint *in) {
  local uint shared[96];
  uint i = get_local_id(0), n = in[i];
  shared[i] = n;
  barrier();
  uint16 lanes = ((global const uint16 *)in)[i % 6] + n;
  uint8 uniform = ((global const uint8 *)in)[1];
  lanes[n % 16] = twice(in + i), lanes[in[0] % 16] += 5, uniform[in[1] % 8] = 9;
  out[i] = descend(n % 7, &n, shared) + lanes[n >> 28] + lanes[in[2] % 16] + uniform[in[3] % 8];
}
