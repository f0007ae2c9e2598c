// JSON.parse takes exactly the JSON grammar, at any size of container.
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
console.log(JSON.stringify(JSON.parse(
    ' {"a":[1.5,-2e2,0.1,12345678901234567890],"1":"\\u0041\\n\\/","a\\u0062":null,"1":true}\r\n')));
// expect: {"1":true,"a":[1.5,-200,0.1,12345678901234567000],"ab":null}
console.log([
  1 / JSON.parse('-0'), Object.keys(JSON.parse('{"__proto__":1}')),
  JSON.parse('"\u20ac\ud800"').length
].join());
// expect: -Infinity,__proto__,2
const invalid = [
  '', '01', '1.', '-', '+1', '[1,]', '{"a":1,}', '{a:1}', '"\t"', '"\\x"', '"\\u12"', '"open',
  'tru', '1 2', '1\0'
];
console.log(String(invalid.every((text) => failure(() => JSON.parse(text)) === 'SyntaxError')));
// expect: true
const large = JSON.stringify(
    Object.fromEntries(Array.from({length: 300}, (_, i) => ['k' + i, Array(i % 150).fill(i)])));
console.log(String(JSON.stringify(JSON.parse(large)) === large));  // expect: true
console.log(JSON.stringify(JSON.parse(
    '{"a":1,"b":[2,3]}',
    (key, value) => value === 1 ? undefined :
        value === 2             ? 'two' :
                                  value)));
// expect: {"b":["two",3]}
console.log(JSON.parse(`[{"": 1, "": 2}, {"": "日"}]`)); // expect: [ { '': 2 }, { '': '日' } ]
