// What the programs may use. runtime.c defines it, and clang always compiles that.
#include <stddef.h>
#include <stdint.h>

int putchar(int c);
// Knows %c, %s, %d, %u and %x, with an l for 64 bits, and %q for 128 bits in hexadecimal.
int print(const char *format, ...);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

// Gives back its argument, which the optimiser then knows nothing of.
long opaque(long value);

typedef struct { int8_t tag; int32_t count; } Small;
typedef struct { int64_t low, high; } Pair;
typedef struct { int64_t words[5]; } Large;
#define MANY int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, int64_t g, __int128 h, _Bool i, \
             __int128 j, uint32_t k, int8_t l, Pair m, Small n, Large o
Pair show_many(MANY);
void call_with_many(Pair (*callee)(MANY));

static inline uint64_t next_random(uint64_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 7;
  return *state ^= *state << 17;
}
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
