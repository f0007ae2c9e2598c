// Long alternations are factored and plain text is searched for uncompiled. Neither shows.
let seed = 1;
const random = (bound) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0, (seed >>> 8) % bound);
const pick = (choices) => choices[random(choices.length)];
const several = (most, make) => Array.from({length: random(most + 1)}, make);
const atoms = ['a', 'a', 'a', 'b', 'b', 'c', 'A', '[ab]', '.', 'b?', '(c)', '\\b', '😀'];
let differences = 0;
for (let i = 0; i < 150; i++) {
  const anchors = pick([[''], [''], ['\\b'], ['^'], ['\\b', '\\B']]);
  const ways = Array.from({length: 12}, () => pick(anchors) + several(2, () => pick(atoms)).join('') + pick(atoms));
  const [before, after] = pick([['(?:', ')'], ['(', ')c'], ['(?:', ')+$'], ['(?<=(', '))c']]);
  const flags = pick(['', 'i', 'u']);
  const factored = new RegExp(before + ways.join('|') + after, flags);
  // A way that begins with a lookahead is left alone.
  const plain = new RegExp(before + ways.map((way) => '(?=)' + way).join('|') + after, flags);
  for (let j = 0; j < 4; j++) {
    const subject = several(6, () => pick(['a', 'b', 'c', 'A', ' ', '😀'])).join('');
    if (JSON.stringify(factored.exec(subject)) !== JSON.stringify(plain.exec(subject))) differences++;
  }
}
console.log(differences, /ab|b|a|abc|c|d/.exec('abc')[0], /x|a|y|ab|z|abc/.exec('abc')[0]);
// expect: 0 ab a

const text = new RegExp('é-b', 'g');
console.log('é-bé-b€é-'.replace(text, '<$&>'), 'aé-b'.search(text), 'é-'.match(text), RegExp.lastMatch);
// expect: <é-b><é-b>€é- 1 null é-b
console.log(/ab/y.test('cab'), /ab/i.test('AB'), /\u20ac/.test('¬'), new RegExp('€').test('¬'));
// expect: false true false false
console.log(new RegExp('\ud83d', 'u').test('😀'), /ab/d.exec('cab').indices[0].join());
// expect: false 1,3
console.log('one, two, '.repeat(300).split(/, /).length);  // expect: 601
