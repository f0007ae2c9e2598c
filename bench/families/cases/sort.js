const smallSize = 300;

const cases = {
  'numbers with a comparator': (n) => {
    const values = randomIntegers(n);
    return () => values.slice().sort((a, b) => a - b)[n >> 1];
  },
  'nearly sorted records': (n) => {
    const rows = randomIntegers(n).map((noise, i) => ({rank: noise % 50 ? i : noise % n}));
    return () => rows.slice().sort((a, b) => a.rank - b.rank)[n >> 1].rank;
  },
  'strings': (n) => {
    const words = randomWords(n);
    return () => words.slice().sort()[n >> 1];
  },
  'Float64Array': (n) => {
    const values = new Float64Array(randomIntegers(n));
    return () => values.slice().sort()[n >> 1];
  },
};
