// Helpers are lazy, and close their source when they end early or their callback throws.
const log = [];
function* naturals() {
  try {
    for (let i = 0; ; ++i) yield i;
  } finally {
    log.push('closed');
  }
}
const odd = naturals().filter((n) => n % 2).map((n, i) => `${i}:${n}`).drop(1).take(2);
console.log(log.length, odd.toArray().join(), log.join(), String(odd));
console.log([...['a', 'b'].values().flatMap((s, i) => [s, {i}.i])].join(''));
console.log(new Set([1, 2, 3]).values().reduce((a, b) => a + b), naturals().find((n) => n > 4));
console.log(naturals().some((n) => n === 3), naturals().every((n) => n < 3), log.length);

const failure = (run) => { try { run(); } catch (error) { return error.name; } };
const reentered = naturals().map(() => reentered.next());
console.log(failure(() => reentered.next()), failure(() => naturals().take(-1)),
            failure(() => ['text'].values().flatMap((s) => s).next()), failure(() => new Iterator()));

let count = 0;
const wrapped = Iterator.from({next: () => ({done: count === 2, value: count++})});
console.log(wrapped instanceof Iterator, wrapped.toArray().join());
// expect: 0 1:3,2:5 closed [object Iterator Helper]
// expect: a0b1
// expect: 6 5
// expect: true false 4
// expect: TypeError RangeError TypeError TypeError
// expect: true 0,1
