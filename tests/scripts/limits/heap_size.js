// A script that outgrows the heap is ended, and cannot catch that.
// flags: --max-heap-size=16
// skip: --gc-stress a million collections take too long
// expect error: Out of memory: the heap is limited to 16 MB
try {
  for (let list = null;;) list = {next: list};
} catch {
  console.log('caught');
}
