// Times the cases of one family and prints a line of JSON for each. It follows the family's file,
// which defines `cases`: each maps a size to a function that does work in proportion to that size
// and returns a checksum.

const GROWTH = 100;
const MILLISECONDS_PER_SIZE = 60;
// Shorter batches would measure the clock.
const SHORTEST_BATCH_MILLISECONDS = 2;

// The least time that a unit of work took, in nanoseconds.
async function measure(prepare, size) {
  const work = prepare(size);
  const checksum = String(await work());
  const deadline = performance.now() + MILLISECONDS_PER_SIZE;
  let best = Infinity;
  for (let runs = 1; best === Infinity || performance.now() < deadline;) {
    const start = performance.now();
    for (let i = 0; i < runs; i++) {
      const result = work();
      if (result instanceof Promise) await result;
    }
    const elapsed = performance.now() - start;
    if (elapsed < SHORTEST_BATCH_MILLISECONDS) runs *= 2;
    else best = Math.min(best, elapsed / runs);
  }
  return {checksum, nanoseconds: (best * 1e6) / size};
}

function randomIntegers(count, bound = 1 << 30) {
  const integers = [];
  for (let state = 1; integers.length < count;) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    integers.push((state >>> 2) % bound);
  }
  return integers;
}

function randomWords(count) {
  return randomIntegers(count).map((integer) => 'w' + integer.toString(36));
}

(async () => {
  const size = typeof smallSize === 'number' ? smallSize : 1000;
  for (const [name, prepare] of Object.entries(cases)) {
    const small = await measure(prepare, size);
    const large = await measure(prepare, size * GROWTH);
    console.log(JSON.stringify({name, small, large}));
  }
})();
