// Bit fields, packed members and unions.
#include "runtime.h"

struct Fields { unsigned low : 3; int middle : 11; uint64_t wide : 41; _Bool flag : 1; int last : 8; };
struct __attribute__((packed)) Packed { char tag; int64_t amount; int16_t step; uint32_t mask; };
union Bytes { uint64_t whole; uint8_t each[8]; int16_t shorts[4]; };
__attribute__((noinline)) void advance(struct Fields *fields, struct Packed *packed) {
  fields->low += 3, fields->middle -= 700, fields->wide = fields->wide * 12345 + 1, fields->flag ^= 1, fields->last += 77;
  packed->amount = packed->amount * -31 + packed->step, packed->step -= 9000, packed->mask ^= packed->amount >> 5;
}
int main(void) {
  struct Fields fields = {1, -2, 3, 0, 4};
  struct Packed packed[2] = {{'a', 5, 6, 7}, {'b', -8, 9, 10}};
  for (int round = 0; round < 12; round++) {
    struct Packed *it = &packed[round % 2];
    advance(&fields, it);
    union Bytes bytes = {it->amount};
    print("%d %d %lu %d %d ", fields.low, fields.middle, (uint64_t)fields.wide, fields.flag, fields.last);
    print("%ld %d %x %d %d\n", it->amount, it->step, it->mask, bytes.each[round % 8], bytes.shorts[round % 4]);
  }
  return 0;
}
