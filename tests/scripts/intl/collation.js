const sorted = (words, ...settings) => words.split(' ').sort(new Intl.Collator(...settings).compare).join(' ');
console.log(sorted('z ä a', 'sv'), '|', sorted('z ä a', 'de'), '|', sorted('a10 a9 A1', 'en', {numeric: true}));
console.log(sorted('a B b A', 'en', {caseFirst: 'upper'}), '|', sorted('öa of oe', 'de-u-co-phonebk'));
console.log('É'.localeCompare('e', 'en', {sensitivity: 'base'}), 'a-b'.localeCompare('ab', 'en', {ignorePunctuation: true}));
console.log('I'.toLocaleLowerCase('tr'), 'i'.toLocaleUpperCase('tr'), 'I'.toLocaleLowerCase('en'));

// ASCII text has a shortcut. A soft hyphen, which collation ignores, takes the long way round.
let seed = 1;
const random = (bound) => (seed = seed * 48271 % 2147483647) % bound;
const word = () => Array.from({length: random(4)}, () =>
    random(3) ? 'aAbB\x01'[random(5)] : String.fromCharCode(random(128))).join('');
const {compare} = new Intl.Collator('en');
let differences = 0;
for (let i = 0; i < 1000; ++i) {
  const left = word(), right = word();
  differences += compare(left, right) !== compare('\xad' + left, right);
}
console.log(differences);

// expect: a z ä | a ä z | A1 a9 a10
// expect: A a B b | oe öa of
// expect: 0 0
// expect: ı İ i
// expect: 0
