// Conway's game on a torus, with whole grids copied as structures.
#include "runtime.h"

typedef struct { _Bool cells[8][9]; } Grid;
static Grid step(Grid old) {
  Grid next;
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 9; x++) {
      int around = -old.cells[y][x];
      for (int dy = 7; dy < 10; dy++)
        for (int dx = 8; dx < 11; dx++) around += old.cells[(y + dy) % 8][(x + dx) % 9];
      next.cells[y][x] = around == 3 || (around == 2 && old.cells[y][x]);
    }
  return next;
}
int main(void) {
  Grid grid = {{{0, 1}, {0, 0, 1}, {1, 1, 1}}};
  for (int round = 0; round < 4; round++) {
    grid = step(grid);
    for (int cell = 0; cell < 72; cell++) print(cell % 9 == 8 ? "%c\n" : "%c", ".#"[grid.cells[cell / 9][cell % 9]]);
  }
  return 0;
}
