// An operand keeps the value it had when it was evaluated, though it lives in a variable's register.
const list = (...values) => values.join();
function operands(a) {
  console.log(a + (a = 10), a * a++, a - --a, (a += (a = 1)));  // expect: 11 100 1 11
  console.log(list(a, a++, a, (a = 0), a), [a, ++a, a].join(), {x: a, y: a++}.x);
  // expect: 11,11,12,0,0 0,1,1 1
  console.log(a < (a = 9), a + ([a] = [1])[0], a + ({a} = {a: 5}).a);  // expect: true 10 6
  let o = {name: 'first', is() { return this.name; }}, first = o, i = 0;
  console.log(o.is((o = {name: 'second'})));  // expect: first
  o = first;
  o.next = o = {};
  const cells = [0, 0];
  cells[i] = ++i;
  console.log(first.next === o, cells.join());  // expect: true 1,0
  switch (i) {
    case (i = 7): console.log('changed'); break;
    case 1: console.log('kept');  // expect: kept
  }
}
operands(1);

// A variable is written only when its new value is complete.
function partial(x) {
  const fail = () => { throw new Error(); };
  try { x = 0 || fail(); } catch {}
  try { x = `${1}${fail()}`; } catch {}
  try { x = [1, ...fail()]; } catch {}
  try { x = {a: 1, [fail()]: 2}; } catch {}
  x = x++;
  x = [x, ...[x]];
  x = null ?? x;
  return x.join();
}
console.log(partial(3));  // expect: 3,3

let conversions = 0;
const key = {toString: () => (conversions++, 'k'), valueOf: () => 'wrong'};
const target = {k: 1};
target[key] += 1;
target[key]++;
target[key] ||= 0;
console.log(target.k, conversions, `${key}`);  // expect: 3 3 k
console.log(2 * '4', 1 < '2', '3' > 2, 1 / -0, 1 << 31, !0, void 0, 2 ** 3 ** 2, 1 < 2 < 2);
// expect: 8 true true -Infinity -2147483648 true undefined 512 true
console.log(1 < 2 && 'a', 2 < 1 && 'a', 1 < 2 || 'b', 2 < 1 || 'b', typeof missing === 'undefined');
// expect: a false true b true
