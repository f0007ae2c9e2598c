
// Follows a program, which defines `work`: it does a few milliseconds' work and returns the same
// result each time. Prints that result and the time of a warm round, as JSON.

// Gives a function that returns numbers in [0, 1), the same on every engine.
function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) / 0x1000000;
  };
}

{
  const WARM_UP_MILLISECONDS = 500;
  const BATCHES = 10;
  // Long enough that each batch pays its share of collections.
  const BATCH_MILLISECONDS = 50;

  const result = String(work());
  const millisecondsPerRound = (duration) => {
    const start = performance.now();
    for (let rounds = 1; ; rounds++) {
      const latest = String(work());
      if (latest !== result) throw new Error(`a round gave ${latest}, but the first gave ${result}`);
      const elapsed = performance.now() - start;
      if (elapsed >= duration) return elapsed / rounds;
    }
  };
  millisecondsPerRound(WARM_UP_MILLISECONDS);
  const times = Array.from({ length: BATCHES }, () => millisecondsPerRound(BATCH_MILLISECONDS));
  console.log(JSON.stringify({ result, milliseconds: Math.min(...times) }));
}
