// Runs in tickvm and in Node. Most of the time goes to line 4.
function hottest(count) {
  let hash = 1;
  for (let i = 0; i < count; i++) hash = (hash * 31 + i) & 0xffff;
  return hash;
}

function allocate(count) {
  const kept = [];
  for (let i = 0; i < count; i++) kept[i & 1023] = { i };
  return kept.length;
}

let total = 0;
for (let turn = 0; turn < 10; turn++) total += hottest(1e7) + allocate(1e5);
console.log(total);
