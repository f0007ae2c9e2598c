const KINDS = 40;

// Objects of many shapes and prototypes, each with `value` at another place.
function assortment(n) {
  const classes = Array.from({length: KINDS}, (_, kind) => class {
    constructor(value) {
      for (let i = 0; i < kind % 6; i++) this[`pad${kind}_${i}`] = i;
      this.value = value;
    }
    kind() { return kind; }
  });
  return randomIntegers(n, 1000).map((value) => new classes[value % KINDS](value));
}

const cases = {
  'load and store': (n) => {
    const objects = assortment(n);
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += objects[i].value ^= 1;
      return sum;
    };
  },
  'method calls': (n) => {
    const objects = assortment(n);
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += objects[i].kind();
      return sum;
    };
  },
  'computed keys': (n) => {
    const objects = assortment(n);
    const keys = ['value', 'missing', 'pad7_0'];
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += objects[i][keys[i % 3]] | 0;
      return sum;
    };
  },
};
