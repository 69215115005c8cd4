// A calculator, by recursive descent.
#include "runtime.h"

static const char *at;
static long sum(void);
static long factor(void) {
  long value = 0;
  if (*at == '-') return at++, -factor();
  if (*at == '(') return at++, value = sum(), at++, value;
  while (*at >= '0' && *at <= '9') value = value * 10 + *at++ - '0';
  return value;
}
static long product(void) {
  long value = factor();
  for (char op; (op = *at) == '*' || op == '/' || op == '%';) {
    long right = (at++, factor());
    value = op == '*' ? value * right : op == '/' ? value / right : value % right;
  }
  return value;
}
static long sum(void) {
  long value = product();
  while (*at == '+' || *at == '-') value += *at++ == '+' ? product() : -product();
  return value;
}
int main(void) {
  static const char *const inputs[] = {"1+2*3", "-(4-10)*-7", "123456789012/-(5+6)%1000", "((((8))))-9-10"};
  for (int index = 0; index < COUNT(inputs); index++) at = inputs[index], print("\"%s\" \\ %ld\n", inputs[index], sum());
  return 0;
}
