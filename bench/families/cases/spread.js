const cases = {
  'arrays and arguments': (n) => {
    const count = (first, ...rest) => first + rest.length;
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        const pair = [i, 1];
        sum += count(...[...pair, 2, ...pair]);
      }
      return sum;
    };
  },
  'objects': (n) => () => {
    let state = {count: 0, name: 'a', x: 1, y: 2};
    for (let i = 0; i < n; i++) state = {...state, count: state.count + 1};
    return state.count;
  },
  'array destructuring': (n) => {
    const divide = (a, b) => [(a / b) | 0, a % b];
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        const [quotient, remainder] = divide(i, 7);
        sum += quotient + remainder;
      }
      return sum;
    };
  },
  'object destructuring': (n) => {
    const read = ({x, y = 2, ...rest}) => x + y + rest.z;
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += read({x: i, z: 1, w: 0});
      return sum;
    };
  },
  'a tag with rest parameters': (n) => {
    const measure = (texts, ...values) => texts.raw[values.length].length + values[0];
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += measure`item ${i} of ${n}.`;
      return sum;
    };
  },
};
