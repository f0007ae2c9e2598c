const events = [];
const flush = () => events.splice(0).join();
const counting = (limit) => ({
  [Symbol.iterator]() { return this; },
  count: 0,
  next() { return {done: this.count === limit, value: this.count++}; },
  return() { events.push('closed'); return {}; },
});

for (const x of counting(2)) events.push(x);
outer: for (const x of counting(2)) for (const y of counting(2)) continue outer;
try { for (const x of counting(2)) throw 'thrown'; } catch (error) { events.push(error); }
events.push((() => { for (const x of counting(2)) try { return x; } finally { events.push('finally'); } })());
console.log(flush());  // expect: 0,1,closed,closed,closed,thrown,finally,closed,0

const [a, , b = 'default', ...rest] = counting(2);
const [c] = counting(2);
try { const [{d}] = [null]; } catch (error) { events.push(error.name); }
console.log(a, b, rest.length, c, flush());  // expect: 0 default 0 0 closed,TypeError

let {x, y: [z = 3] = [], ['k' + 1]: computed, ...others} = {x: 1, k1: 2, u: 4, 5: 5};
[x, z] = [z, x];
console.log(x, z, computed, JSON.stringify(others));  // expect: 3 1 2 {"5":5,"u":4}
console.log([0, ...[1, , 2], , ...'ab', ...counting(1)].map(String).join(), Math.max(1, ...[5], 2, ...[3]));
// expect: 0,1,undefined,2,,a,b,0 5
console.log(JSON.stringify({a: 1, ...{a: 2, b: 2}, ...null, get c() { return 3; }, b: 4}));
// expect: {"a":2,"b":4,"c":3}
try { for (const x of {}); } catch (error) { console.log(error.name); }  // expect: TypeError

// Plain arrays take a short cut only while nobody could tell.
const iterators = Object.getPrototypeOf([].values());
const next = iterators.next;
iterators.next = function () { events.push('next'); return next.call(this); };
[x, z] = [z, x];
Math.max(...[1]);
for (const each of [1]);
iterators.next = next;
console.log(events.length);  // expect: 6
