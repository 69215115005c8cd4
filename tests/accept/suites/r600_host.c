// Runs a kernel of the r600 suite on the host: host INPUT OUTPUT OUTPUT_BYTES. The suite defines KERNEL and the launch.
#include <stdio.h>
#include <stdlib.h>

static const int grid[3] = {GRID}, block[3] = {BLOCK};
static int group[3], item[3];

#define AXES(name, value) \
  int host_##name##_x(void) { int i = 0; return value; } \
  int host_##name##_y(void) { int i = 1; return value; } \
  int host_##name##_z(void) { int i = 2; return value; }
AXES(tidig, item[i]) AXES(tgid, group[i]) AXES(ngroups, grid[i])
AXES(local_size, block[i]) AXES(global_size, grid[i] * block[i])

void KERNEL(void *out, void *in, int a, float f, signed char b, short s);

static void place(int *at, const int *sizes, int index) {
  for (int i = 0; i < 3; index /= sizes[i++]) at[i] = index % sizes[i];
}

int main(int count, char **words) {
  static _Alignas(64) char in[1 << 20], out[1 << 20];
  if (count != 4 || !fread(in, 1, sizeof in, fopen(words[1], "rb"))) return 1;
  for (int g = 0; g < grid[0] * grid[1] * grid[2]; g++)
    for (int i = 0; i < block[0] * block[1] * block[2]; i++) {
      place(group, grid, g);
      place(item, block, i);
      KERNEL(out, in, SCALARS);
    }
  return !fwrite(out, atoi(words[3]), 1, fopen(words[2], "wb"));
}
