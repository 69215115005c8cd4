// A search tree in a pool of nodes.
#include "runtime.h"

typedef struct Node { struct Node *sides[2]; int key; } Node;
static Node pool[50], *unused = pool;
static void insert(Node **place, int key) {
  while (*place) place = &(*place)->sides[key > (*place)->key];
  *(*place = unused++) = (Node){{0, 0}, key};
}
static int walk(const Node *node, int depth) {
  if (!node) return depth;
  int left = walk(node->sides[0], depth + 1);
  print("%d at %d\n", node->key, depth);
  int right = walk(node->sides[1], depth + 1);
  return left > right ? left : right;
}
int main(void) {
  uint64_t state = 5;
  Node *root = 0;
  while (unused < pool + COUNT(pool)) insert(&root, next_random(&state));
  print("height %d\n", walk(root, 0));
  return 0;
}
