// Buffers this large are all sampled. With an argument, it goes on allocating small objects.
globalThis.kept = [];
function leak() {
  kept.push(new ArrayBuffer(20e6));
}
function busy() {
  globalThis.last = new ArrayBuffer(20e6);
  globalThis.last = null;
}
function churn() {
  for (let i = 0; ; i++) globalThis.last = { i };
}
for (let i = 0; i < 3; i++) {
  busy();
  busy();
  leak();
}
console.log('ready');
if (process.argv[2]) churn();
