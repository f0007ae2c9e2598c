// A binary with known functions, for the symbolizer to name.

namespace guest {
int Collect(int n) { return n + 1; }
int CallHost(int n) { return n + 2; }
}  // namespace guest

namespace host {
int Main(int n) { return n + 3; }
int Draw(int n) { return n + 4; }
}  // namespace host

extern "C" int allocate(int n) { return n + 5; }
