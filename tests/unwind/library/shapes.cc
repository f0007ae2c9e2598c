// A chain of functions, each with another shape of prologue and epilogue. ShapeN is only ever
// called by ShapeN-1, so the function that a sample is in gives away its whole stack. They call
// each other through the PLT.

#include <alloca.h>

#include <cstdarg>

// Keeps a value or an array alive.
#define USE(value) asm volatile("" : : "r"(value) : "memory")

extern "C" {

// A leaf without a frame.
[[gnu::noinline]] int Shape9(int n) { return n * 3 + 1; }

// Is left by a jump, and so is in no stack but its own.
[[gnu::noinline]] int PassOn(int n) {
  USE(n);
  return Shape9(n + 1);
}

// Makes its frame on only one path.
[[gnu::noinline]] int Shape8(int n) {
  if (n % 4 == 0) return n;
  return PassOn(n) + 1;
}

// Jumps through a table.
[[gnu::noinline]] int Shape7(int n) {
  switch (n % 6) {
    case 0:
      return Shape8(n) + 7;
    case 1:
      return n * n;
    case 2:
      return Shape8(n + 1) * 3;
    case 3:
      return Shape8(n + 2) - n;
    case 4:
      return n >> 1;
    default:
      return Shape8(n ^ 1) ^ 5;
  }
}

[[gnu::noinline]] int Shape6(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += va_arg(arguments, int);
  va_end(arguments);
  return Shape7(sum) + 1;
}

// Saves floating-point registers.
[[gnu::noinline]] double Shape5(int n, double a, double b) {
  return Shape6(5, n, 1, 2, 3, 4) * a + b;
}

// Needs a frame pointer.
[[gnu::noinline]] int Shape4(int n) {
  USE(alloca(n % 64 + 8));
  return static_cast<int>(Shape5(n, 0.5, n));
}

[[gnu::noinline]] int Shape3(int n) {
  char large[5000];
  USE(large);
  return Shape4(n) + 1;
}

// Saves many registers.
[[gnu::noinline]] int Shape2(int n, int a, int b, int c, int d, int e) {
  const int first = Shape3(n);
  return (first * a + b) * c + (Shape3(first & 0xfff) * d + e) * n;
}

[[gnu::noinline]] int Shape1(int n) { return Shape2(n, 1, 2, n % 3, 4, n % 5) & 0xff; }

[[gnu::noinline]] int Shape0(int rounds) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) sum += Shape1(i);
  return sum;
}
}

#undef USE
