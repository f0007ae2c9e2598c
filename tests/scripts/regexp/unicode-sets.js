// The v flag: operations on classes, and strings as their members.
const all = (pattern, text) => (text.match(pattern) ?? []).join('|');
console.log(all(/[\p{L}--[a-z]]/gv, 'aÉbß1'), all(/[\w&&[^\d_]]+/gv, 'ab_1c'));
console.log(all(/[\q{abc|ab|x}a]/gv, 'abcaba x'), /(?<=([\q{abc|bc|c}]))!/v.exec('abc!')[1]);
console.log(all(/\p{RGI_Emoji}/gv, 'a👨‍👩‍👧b🇺🇦👍🏽#').split('|').map((s) => s.length).join());
const pairs = [...'abcdefghijklmnop'].map((c) => c + c);
const many = `[\\q{${pairs.join('|')}}]`;
console.log(pairs.every((pair) => RegExp(`^${many}(?<=^${many})$`, 'v').test(pair)), RegExp(many, 'v').test('ab'));
console.log(/[\q{KB}]/iv.test('kb'), /\P{Lu}/iv.test('a'), /\P{Lu}/iu.test('a'));
console.log(/x/v.flags, /x/v.unicode, /x/v.unicodeSets, '😀'.split(/(?:)/v).length);
const refused = (source, flags = 'v') => { try { RegExp(source, flags); } catch { return true; } };
console.log(['[^\\q{ab}]', '\\P{RGI_Emoji}', '[a&&b--c]', '[(]', '[a!!]', '['.repeat(1e4)]
                .every((source) => refused(source)), refused('a', 'uv'));
// expect: É|ß ab|c
// expect: abc|ab|a|x abc
// expect: 8,4,4
// expect: true false
// expect: true false true
// expect: v false true 1
// expect: true true
