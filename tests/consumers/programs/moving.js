// Code made before `survivor` dies a piece at a time, so each collection moves `survivor`.
const doomed = Array.from({ length: 10 }, (_, i) => new Function(`return ${i};`));
for (const piece of doomed) piece();

function survivor(count) {
  let hash = 1;
  for (let i = 0; i < count; i++) hash = (hash * 31 + i) & 0xffff;
  return hash;
}

while (doomed.pop()) {
  survivor(1e7);
  // More garbage than the heap holds, in pieces too large for the nursery.
  for (let i = 0; i < 10; i++) new Array(1e6).fill(0);
}
