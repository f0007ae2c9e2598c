#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "vm/builtins/families.h"
#include "vm/builtins/float16.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/random.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {
namespace {

template <double (*function)(double)>
Result<Value> MathUnary(Isolate& vm, Arguments args) {
  return Value::Number(function(TRY(ToNumber(vm, args[0]))));
}

template <double (*function)(double, double)>
Result<Value> MathBinary(Isolate& vm, Arguments args) {
  const double left = TRY(ToNumber(vm, args[0]));
  return Value::Number(function(left, TRY(ToNumber(vm, args[1]))));
}

// Folds the arguments, all of which are converted whatever the result.
Result<Value> MathFold(Isolate& vm, Arguments args, double result, double (*step)(double, double)) {
  for (size_t i = 0; i < args.size(); ++i) result = step(result, TRY(ToNumber(vm, args[i])));
  return Value::Number(result);
}

double LargerNumber(double a, double b) {
  return b > a || std::isnan(b) || (a == b && std::signbit(a)) ? b : a;
}
double SmallerNumber(double a, double b) { return -LargerNumber(-a, -b); }

Result<Value> MathMax(Isolate& vm, Arguments args) {
  return MathFold(vm, args, -std::numeric_limits<double>::infinity(), LargerNumber);
}
Result<Value> MathMin(Isolate& vm, Arguments args) {
  return MathFold(vm, args, std::numeric_limits<double>::infinity(), SmallerNumber);
}
Result<Value> MathHypot(Isolate& vm, Arguments args) {
  return MathFold(vm, args, 0,
                  [](double a, double b) { return a == 0 ? std::abs(b) : std::hypot(a, b); });
}

// floor(x + 0.5) would be wrong where the sum is rounded, and for -0.
double RoundHalfUp(double x) {
  const double above = std::ceil(x);
  return above - 0.5 > x ? above - 1 : above;
}
// The C library's root of a perfect cube can be an ulp off. One step of Newton's method, in
// extended precision, makes it exact.
double CubeRoot(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const long double root = std::cbrt(x);
  return static_cast<double>(root - (root * root * root - x) / (3 * root * root));
}
double SignOfNumber(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
double RoundToFloat(double x) { return static_cast<float>(x); }
double RoundToFloat16(double x) { return static_cast<double>(Float16(x)); }
double LeadingZeros32(double x) {
  return std::countl_zero(static_cast<uint32_t>(DoubleToInt32(x)));
}
double Multiply32(double a, double b) {
  return static_cast<int32_t>(static_cast<uint32_t>(DoubleToInt32(a)) *
                              static_cast<uint32_t>(DoubleToInt32(b)));
}

Result<Value> MathRandom(Isolate& vm, Arguments) { return Value::Double(NextRandomNumber(vm)); }

}  // namespace

void InstallMath(Isolate& vm) {
  Installer math = InstallNamespace(vm, "Math");
  math.ToStringTag("Math");
  math.Constant("E", std::numbers::e);
  math.Constant("LN10", std::numbers::ln10);
  math.Constant("LN2", std::numbers::ln2);
  math.Constant("LOG10E", std::numbers::log10e);
  math.Constant("LOG2E", std::numbers::log2e);
  math.Constant("PI", std::numbers::pi);
  math.Constant("SQRT1_2", std::numbers::sqrt2 / 2);
  math.Constant("SQRT2", std::numbers::sqrt2);

  math.Method("abs", 1, MathUnary<std::fabs>, InlineBuiltin::kMathAbs);
  math.Method("acos", 1, MathUnary<std::acos>);
  math.Method("acosh", 1, MathUnary<std::acosh>);
  math.Method("asin", 1, MathUnary<std::asin>);
  math.Method("asinh", 1, MathUnary<std::asinh>);
  math.Method("atan", 1, MathUnary<std::atan>);
  math.Method("atan2", 2, MathBinary<std::atan2>);
  math.Method("atanh", 1, MathUnary<std::atanh>);
  math.Method("cbrt", 1, MathUnary<CubeRoot>);
  math.Method("ceil", 1, MathUnary<std::ceil>, InlineBuiltin::kMathCeil);
  math.Method("clz32", 1, MathUnary<LeadingZeros32>, InlineBuiltin::kMathClz32);
  math.Method("cos", 1, MathUnary<std::cos>);
  math.Method("cosh", 1, MathUnary<std::cosh>);
  math.Method("exp", 1, MathUnary<std::exp>);
  math.Method("expm1", 1, MathUnary<std::expm1>);
  math.Method("floor", 1, MathUnary<std::floor>, InlineBuiltin::kMathFloor);
  math.Method("f16round", 1, MathUnary<RoundToFloat16>);
  math.Method("fround", 1, MathUnary<RoundToFloat>, InlineBuiltin::kMathFround);
  math.Method("hypot", 2, MathHypot);
  math.Method("imul", 2, MathBinary<Multiply32>, InlineBuiltin::kMathImul);
  math.Method("log", 1, MathUnary<std::log>);
  math.Method("log10", 1, MathUnary<std::log10>);
  math.Method("log1p", 1, MathUnary<std::log1p>);
  math.Method("log2", 1, MathUnary<std::log2>);
  math.Method("max", 2, MathMax, InlineBuiltin::kMathMax);
  math.Method("min", 2, MathMin, InlineBuiltin::kMathMin);
  math.Method("pow", 2, MathBinary<Exponentiate>, InlineBuiltin::kMathPow);
  math.Method("random", 0, MathRandom);
  math.Method("round", 1, MathUnary<RoundHalfUp>, InlineBuiltin::kMathRound);
  math.Method("sign", 1, MathUnary<SignOfNumber>, InlineBuiltin::kMathSign);
  math.Method("sin", 1, MathUnary<std::sin>);
  math.Method("sinh", 1, MathUnary<std::sinh>);
  math.Method("sqrt", 1, MathUnary<std::sqrt>, InlineBuiltin::kMathSqrt);
  math.Method("tan", 1, MathUnary<std::tan>);
  math.Method("tanh", 1, MathUnary<std::tanh>);
  math.Method("trunc", 1, MathUnary<std::trunc>, InlineBuiltin::kMathTrunc);
}

}  // namespace tickvm::js
