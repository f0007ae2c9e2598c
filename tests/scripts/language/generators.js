const show = (...results) => results.map(({value, done}) => `${value}${done ? '.' : ''}`).join();
function* sums(start) {
  for (let total = start; ; ) {
    try {
      total = total + (yield total) * (yield 'by');
    } catch (error) {
      yield `caught ${error}`;
    } finally {
      if (total > 100) yield 'large';
    }
  }
}
let g = sums(1);
console.log(show(g.next(), g.next(2), g.next(3), g.throw('it'), g.next(), g.next(50), g.next(3)));
// expect: 1,by,7,caught it,7,by,large
console.log(show(g.next(), g.return(7), g.next(), g.next()));  // expect: 157,large,7.,undefined.
console.log(show(sums(0).return(1)));  // expect: 1.

function* inner() { try { return yield 'in'; } finally { yield 'cleanup'; } }
function* outer() { yield yield* inner(); yield* [1, 2]; }
g = outer();
console.log(show(g.next(), g.next('sent'), g.next(), ...[...g].map((value) => ({value}))));
// expect: in,cleanup,sent,1,2
g = outer();
console.log(show(g.next(), g.return('early'), g.next()));  // expect: in,cleanup,early

g = (function* () { g.next(); })();
try { g.next(); } catch (error) { console.log(error.name, show(g.next())); }
// expect: TypeError undefined.

// Long enough to change tier, and to be moved, while suspended.
function* range(n) { for (let i = 0; i < n; i++) for (const half of [0, 0.5]) yield {value: i + half}; }
let total = 0;
for (const {value} of range(1500)) total += value;
console.log(total);  // expect: 2249250
