// Property names and tables count towards the heap's limit.
// flags: --max-heap-size=16
// skip: --gc-stress a million collections take too long
// expect error: Out of memory: the heap is limited to 16 MB
const table = {};
for (let i = 0;; i++) table['key' + i] = i;
