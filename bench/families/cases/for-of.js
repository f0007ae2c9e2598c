const cases = {
  'array': (n) => {
    const values = randomIntegers(n, 1000);
    return () => {
      let sum = 0;
      for (const value of values) sum += value;
      return sum;
    };
  },
  'string': (n) => {
    const text = randomWords(n).join('').slice(0, n);
    return () => {
      let count = 0;
      for (const character of text) if (character === 'w') count++;
      return count;
    };
  },
  'Map entries': (n) => {
    const map = new Map(randomWords(n).entries());
    return () => {
      let sum = 0;
      for (const [key, word] of map) sum += key + word.length;
      return sum;
    };
  },
  'a hand-written iterator': (n) => () => {
    const range = {
      i: 0,
      next() { return {value: this.i, done: this.i++ === n}; },
      [Symbol.iterator]() { return this; },
    };
    let sum = 0;
    for (const value of range) sum += value;
    return sum;
  },
};
