// More variables are live than any CPU has registers, across calls, joins and a lost bet.

const COUNT = 40;
const TURNS = 203;
const names = Array.from({ length: COUNT }, (_, i) => `v${i}`);

// Each turn moves every value one variable down, and adds one to the value that wraps round.
const rotation = (initial) => new Function('steps', `
  const add = (value, step) => value + step;
  let ${names.map((name, i) => `${name} = ${initial[i]}`).join(', ')};
  for (let turn = 0; turn < ${TURNS}; turn++) {
    const wrapped = turn & 1 ? add(v0, steps[turn]) : steps[turn] + v0;
    ${names.map((name, i) => `${name} = ${names[i + 1] ?? 'wrapped'};`).join(' ')}
  }
  return [${names}];`);

function agreesWithArray(valueAt, lateStep) {
  const values = names.map((_, i) => valueAt(i));
  const steps = Array.from({ length: TURNS }, (_, turn) => (turn === 180 ? lateStep : 1));
  const actual = rotation(values)(steps);
  for (const step of steps) values.push(values.shift() + step);
  return actual.every((value, i) => value === values[i]);
}

console.log(agreesWithArray((i) => i * 100, 1)); // expect: true
console.log(agreesWithArray((i) => i * 100, 0.25)); // expect: true
console.log(agreesWithArray((i) => i * 100 + 0.5, 2 ** 31)); // expect: true
console.log(agreesWithArray((i) => i * 100 + (i % 2) / 2, null)); // expect: true
