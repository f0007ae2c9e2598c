const cases = {
  'parse': (n) => {
    const texts = randomIntegers(n).map((integer) => String(integer / 100));
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += parseInt(texts[i], 10) + parseFloat(texts[i]) + +texts[i];
      return sum;
    };
  },
  'toFixed and toString(16)': (n) => () => {
    let length = 0;
    for (let i = 0; i < n; i++) length += (i / 7).toFixed(2).length + i.toString(16).length;
    return length;
  },
  'Math': (n) => () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.round(Math.sin(i) * 100) + Math.max(i, 5) + Math.pow(i, 2);
    return sum;
  },
  'powers and rounding': (n) => () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      if (Number.isInteger(i / 2)) sum += Math.round((i % 100) ** 2 / 2 ** 4) * Math.sign(i - 9);
    }
    return sum;
  },
};
