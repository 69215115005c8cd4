// Enough of a C library for the programs, on Linux.
#include <stdarg.h>
#include "runtime.h"

enum { WRITE = 64, EXIT = 93 };

static void system_call(long number, long first, const void *second, long third) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = (long)second, a2 __asm__("a2") = third;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

static char line[256];
static int filled;

static void flush(void) {
  system_call(WRITE, 1, line, filled);
  filled = 0;
}

int putchar(int c) {
  line[filled++] = c;
  if (c == '\n' || filled == sizeof line) flush();
  return c;
}

int main(void);
void _start(void) {
  int status = main();
  flush();
  system_call(EXIT, status, 0, 0);
}

static void digits(uint64_t value, unsigned base) {
  if (value >= base) digits(value / base, base);
  putchar("0123456789abcdef"[value % base]);
}

int print(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  for (; *format; format++) {
    if (*format != '%') {
      putchar(*format);
      continue;
    }
    int wide = *++format == 'l';
    format += wide;
    if (*format == 's') {
      for (const char *text = va_arg(rest, const char *); *text; text++) putchar(*text);
    } else if (*format == 'c') {
      putchar(va_arg(rest, int));
    } else if (*format == 'q') {
      unsigned __int128 value = va_arg(rest, unsigned __int128);
      print("%lx:%lx", (uint64_t)(value >> 64), (uint64_t)value);
    } else if (*format == 'd') {
      long value = wide ? va_arg(rest, long) : va_arg(rest, int);
      if (value < 0) putchar('-');
      digits(value < 0 ? -(uint64_t)value : value, 10);
    } else {
      digits(wide ? va_arg(rest, uint64_t) : va_arg(rest, unsigned), *format == 'x' ? 16 : 10);
    }
  }
  va_end(rest);
  return 0;
}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t done = 0; done < size; done++) {
    size_t at = to < from ? done : size - 1 - done;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  while (size) ((char *)to)[--size] = byte;
  return to;
}

long opaque(long value) { return value; }

// Widening shows whether the caller has extended each argument as the ABI says.
Pair show_many(MANY) {
  print("%ld %ld %ld %ld %ld %ld %ld %q %ld %q", (long)a, (long)b, (long)c, (long)d, (long)e, (long)(int)f, g, h, (long)i, j);
  print(" %ld %ld %ld %ld %d %d %ld\n", (long)(int)k, (long)l, m.low, m.high, n.tag, n.count, o.words[4]);
  return (Pair){g, -m.high};
}

void call_with_many(Pair (*callee)(MANY)) {
  Pair result = callee(-1, 255, -3, 65535, -5, 0xfffffffa, -7, (__int128)8 << 64 | 9, 1, -10, 0x80000000, -12,
                       (Pair){13, -14}, (Small){-15, 16}, (Large){{17, 18, 19, 20, 21}});
  print("%ld %ld\n", result.low, result.high);
}
