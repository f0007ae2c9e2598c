// Optimized code whose time is on one known line, two inlined calls deep. The test knows its lines.

#include <functional>
#include <tuple>

namespace shapes {

[[gnu::always_inline]] inline void Innermost(int turns) {
  for (int i = 0; i < turns; ++i) asm volatile("");
}

[[gnu::always_inline]] inline void Middle(int turns) { Innermost(turns); }

[[gnu::noinline]] static void Unexported(int turns) { Middle(turns); }

}  // namespace shapes

extern "C" int Work(int turns) {
  shapes::Unexported(turns);
  return turns;
}

[[gnu::noinline]] int Apply(const std::function<void(int)>& function, int turns) {
  std::apply(function, std::tuple(turns));
  return turns;
}

extern "C" int WorkInLambda(int turns) {
  return 1 + Apply([](int count) { shapes::Innermost(count); }, turns);
}
