// Strings that grow at either end share one buffer. None may see another's additions.
let seed = 1;
const random = (bound) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0, (seed >>> 8) % bound);
const pieces = ['a', 'bc', 'é', '€', 'defghijklmnopqrstuvwxyz0123456789'];
// Each entry has a string and, as an array, the units that it should have.
const entry = (text) => ({text, units: text.split('')});
const join = (left, right) => ({text: left.text + right.text, units: left.units.concat(right.units)});
const history = [entry('x'.repeat(300))];
let wrong = 0;
for (let i = 0; i < 400; i++) {
  const old = history[Math.max(0, history.length - 1 - (random(4) === 0 ? random(5) : 0))];
  const piece = () => entry(pieces[random(i < 300 ? 3 : 5)]);
  const way = random(7);
  const made = way < 3 ? join(old, piece()) : way < 5 ? join(piece(), old) :
    way < 6 ? join(join(piece(), old), piece()) :
    {text: old.text.slice(1, -1), units: old.units.slice(1, -1)};
  history.push(made);
  const look = random(4);
  if (look === 0 && made.text[5] !== made.units[5]) wrong++;
  if (look === 1 && !made.text.endsWith(made.units.slice(-4).join(''))) wrong++;
  if (look === 2 && (made.text + '!').indexOf('!') !== made.units.length) wrong++;
  if (look === 3 && made.text.slice(0, 3) !== made.units.slice(0, 3).join('')) wrong++;
}
console.log(wrong, history.every(({text, units}) => text === units.join('')));
// expect: 0 true
