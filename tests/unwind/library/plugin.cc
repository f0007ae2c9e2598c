// A host's plugin. Its builds differ in the name of one function that only the file's own symbol
// table has, and in their size.

extern "C" {

extern const char kPadding[PADDING];
const char kPadding[PADDING] = {1};

[[gnu::noinline]] static void INNER(void (*call_back)()) {
  call_back();
  asm volatile("");
}

void Run(void (*call_back)()) {
  INNER(call_back);
  asm volatile("");
}
}
