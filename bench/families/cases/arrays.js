const cases = {
  'push and pop': (n) => () => {
    const stack = [];
    let sum = 0;
    for (let i = 0; i < n; i++) stack.push(i);
    while (stack.length) sum += stack.pop();
    return sum;
  },
  'queue with shift': (n) => () => {
    const queue = randomIntegers(64, 1000);
    for (let i = 0; i < n; i++) queue.push(queue.shift() + 1);
    return queue[0];
  },
  'map, filter and reduce': (n) => {
    const values = randomIntegers(n, 1000);
    return () => values.map((x) => x * 3).filter((x) => x & 1).reduce((sum, x) => sum + x, 0);
  },
  'forEach and some': (n) => {
    const values = randomIntegers(n, 1000);
    return () => {
      let sum = 0;
      values.forEach((x) => { sum += x; });
      return sum + values.some((x) => x < 0);
    };
  },
  'indexOf and includes': (n) => {
    const values = randomIntegers(n);
    return () => values.indexOf(-1) + values.includes(0.5) + values.lastIndexOf(values[0]);
  },
  'short slice, concat and splice': (n) => () => {
    let list = [1, 2, 3, 4, 5, 6];
    for (let i = 0; i < n; i++) {
      list = list.slice(1).concat([i]);
      list.splice(2, 1, i);
    }
    return list.join();
  },
  'from, fill and reverse': (n) => () =>
    Array.from(new Array(n).fill(1), (x, i) => x + i).reverse()[0],
  'unshift and pop': (n) => () => {
    const recent = [];
    for (let i = 0; i < n; i++) if (recent.unshift({i}) > n / 2) recent.pop();
    return recent[0].i;
  },
  'sparse': (n) => {
    const indexes = randomIntegers(n);
    return () => {
      const table = [];
      let sum = 0;
      for (const index of indexes) table[index] = 1;
      for (const index of indexes) sum += table[index];
      return sum;
    };
  },
  'reading a frozen table': (n) => {
    const table = Object.freeze(randomIntegers(n, 1000));
    return () => {
      let sum = table.indexOf(-1) + table.slice(1).length;
      for (let i = 0; i < n; i++) sum += table[i];
      return sum;
    };
  },
  'shuffling by destructuring': (n) => {
    const places = randomIntegers(n, n);
    return () => {
      const deck = places.slice();
      for (let i = 0; i < n; i++) [deck[i], deck[places[i]]] = [deck[places[i]], deck[i]];
      return deck.at(-1);
    };
  },
};
