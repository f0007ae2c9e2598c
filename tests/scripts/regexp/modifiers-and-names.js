// Modifiers hold for their group alone, in backreferences and word boundaries too.
console.log(/^(?i:a)b$/.test('Ab'), /^(?i:a)b$/.test('AB'), /^(?-i:a)b$/i.test('Ab'));
console.log(/(?s:.)(?m:^)b/.test('\nb'), /(?i:\b)ſ/u.test('ſ'), /\bſ/u.test('ſ'));
const mixed = /^(a)(?i:\1)\1$/;
let matches = 0;
for (let i = 0; i < 2000; ++i) matches += mixed.test('aAa') + mixed.test('aAA');
console.log(matches);

// Groups may share a name if no match passes through both.
const date = /(?<year>\d{4})-\d\d|\d\d\/(?<year>\d{4})/;
console.log(date.exec('1999-12').groups.year, '12/2025'.replace(date, '[$<year>]'));
console.log(/^(?:(?<q>a)|(?<q>b))\k<q>$/.test('bb'), /^(?:(?<q>a)|(?<q>b))\k<q>$/.test('b'));
for (const source of ['(?<a>.)(?<a>.)', '(?:(?<a>.)|x)(?:y|(?<a>.))', '(?ii:a)', '(?-:a)']) {
  try { RegExp(source); console.log('accepted', source); } catch {}
}
console.log(RegExp.escape('a.b-c d\n\ud800'));
// expect: true false false
// expect: true true false
// expect: 2000
// expect: 1999 [2025]
// expect: true false
// expect: \x61\.b\x2dc\x20d\n\ud800
