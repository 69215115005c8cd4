// CRC-32 by a table that is filled at run time, and CRC-64 by bits.
#include "runtime.h"

static uint32_t table[256];
static const char text[] = "Describe an instruction once.";
int main(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t rest = byte;
    for (int bit = 0; bit < 8; bit++) rest = rest & 1 ? rest >> 1 ^ 0xedb88320 : rest >> 1;
    table[byte] = rest;
  }
  uint32_t narrow = ~0u;
  uint64_t wide = 0;
  for (const char *at = text; *at; at++) {
    narrow = table[(narrow ^ *at) & 255] ^ narrow >> 8;
    wide ^= (uint64_t)*at << 56;
    for (int bit = 0; bit < 8; bit++) wide = wide << 1 ^ (wide >> 63 ? 0x42f0e1eba9ea3693 : 0);
    print("%x %lx\n", ~narrow, wide);
  }
  return 0;
}
