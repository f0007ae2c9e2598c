// Optimized code whose time is on one known line, two inlined calls deep. The test knows its lines.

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
