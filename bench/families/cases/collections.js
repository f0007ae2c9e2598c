function churn(keys) {
  const map = new Map();
  let sum = 0;
  for (let i = 0; i < keys.length; i++) map.set(keys[i], i);
  for (let i = 0; i < keys.length; i++) sum += map.get(keys[i]);
  for (let i = 0; i < keys.length; i += 2) map.delete(keys[i]);
  return sum + map.size;
}

const cases = {
  'Map of integers': (n) => churn.bind(null, randomIntegers(n)),
  'Map of strings': (n) => churn.bind(null, randomWords(n)),
  'Map of objects': (n) => churn.bind(null, randomIntegers(n).map((id) => ({id}))),
  'Set': (n) => {
    const values = randomIntegers(n, n);
    return () => {
      const set = new Set(values);
      let count = 0;
      for (let i = 0; i < n; i++) if (set.has(i)) count++;
      set.forEach((value) => { count += value; });
      return count;
    };
  },
  'WeakMap': (n) => {
    const keys = randomIntegers(n).map((id) => ({id}));
    return () => {
      const map = new WeakMap();
      let sum = 0;
      for (let i = 0; i < n; i++) map.set(keys[i], i);
      for (let i = 0; i < n; i++) sum += map.get(keys[i]);
      return sum;
    };
  },
};
