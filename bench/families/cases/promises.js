const smallSize = 500;

const cases = {
  'then chains': (n) => () => {
    let promise = Promise.resolve(0);
    for (let i = 0; i < n; i++) promise = promise.then((x) => x + 1);
    return promise;
  },
  'await': (n) => {
    const increment = async (x) => x + 1;
    return async () => {
      let value = 0;
      for (let i = 0; i < n; i++) value = await increment(value);
      return value;
    };
  },
  'all': (n) => {
    const values = randomIntegers(n);
    return async () => (await Promise.all(values.map((x) => new Promise((done) => done(x)))))[n - 1];
  },
  'async generators': (n) => {
    async function* count() {
      for (let i = 0; i < n; i++) yield i;
    }
    return async () => {
      let sum = 0;
      for await (const value of count()) sum += value;
      return sum;
    };
  },
};
