function route(way) {
  const seen = [];
  const result = (() => {
    outer: for (let i = 0; i < 2; i++) {
      try {
        try {
          if (way === 'break') break outer;
          if (way === 'continue') continue;
          if (way === 'return') return i;
          if (way === 'throw') throw 'thrown';
        } finally {
          seen.push('inner');
        }
      } catch (error) {
        seen.push(error);
      } finally {
        seen.push('outer');
        i++;
      }
    }
  })();
  return `${seen.join('+')}=${result}`;
}
console.log(['break', 'continue', 'return', 'throw', 'none'].map(route).join(' '));
// expect: inner+outer=undefined inner+outer=undefined inner+outer=0 inner+thrown+outer=undefined inner+outer=undefined
console.log((() => { try { throw 1; } finally { return 2; } })());  // expect: 2

function table(x) {
  let path = '';
  switch (x) {
    case -1: path += 'a';
    case 0: path += 'b'; break;
    default: path += 'c';
    case 2: path += 'd'; break;
    case 2: path += 'e';
    case 5: path += 'f';
  }
  return path;
}
console.log([-1, -0, 1, 2, 4 / 2, 2.5, '2', 5, 6, NaN, 2 ** 32 + 2].map(table).join());
// expect: ab,b,cd,d,d,cd,cd,f,cd,cd,cd

const chain = {inner: {value: 1, get() { return this.value; }}, none: null};
console.log(chain.none?.a.b(), chain.inner?.get(), (chain?.inner.get)(), chain.missing?.(), delete chain.none?.a);
// expect: undefined 1 1 undefined true
