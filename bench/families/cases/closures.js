function add(a, b) {
  return this.base + a + b;
}

function forward() {
  return add.apply(this, arguments);
}

const cases = {
  'make and call': (n) => {
    const counter = (count) => () => ++count;
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        const next = counter(i);
        sum += next() + next();
      }
      return sum;
    };
  },
  'one for each turn of a loop': (n) => () => {
    const getters = [];
    for (let i = 0; i < n; i++) getters.push(() => i);
    return getters.reduce((sum, get) => sum + get(), 0);
  },
  'call, apply and bind': (n) => () => {
    const self = {base: 1};
    const bound = add.bind(self, 2);
    let sum = 0;
    for (let i = 0; i < n; i++) {
      sum += add.call(self, i, 1) + add.apply(self, [i, 2]) + forward.call(self, i, 3) + bound(i);
    }
    return sum;
  },
};
