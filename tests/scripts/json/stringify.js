// JSON.stringify escapes, omits and indents as specified, even if toJSON changes the holder.
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
console.log(JSON.stringify([
  'a"b\\c\b\x01/ and more text', '\ud800\ud83d\ude00'.slice(0, 1), NaN, -0, undefined, () => {},
  new Number(1), , new String('s')
]));
// expect: ["a\"b\\c\b\u0001/ and more text","\ud800",null,0,null,null,1,null,"s"]
console.log(JSON.stringify({a: undefined, b: Symbol(), c: {}, d: [[]], 1: 1}, null, '--')
                .replaceAll('\n', '|'));
// expect: {|--"1": 1,|--"c": {},|--"d": [|----[]|--]|}
console.log(JSON.stringify({b: 1, a: {a: 2, c: 3}}, ['a', 'b', 'a']));
// expect: {"a":{"a":2},"b":1}
const holder = {
  first: {toJSON: (key) => (delete holder.second, holder.added = 1, key)},
  second: 2,
  third: 3
};
console.log(JSON.stringify(holder));  // expect: {"first":"first","third":3}
const cycle = {};
cycle.self = [cycle];
console.log([failure(() => JSON.stringify(cycle)), failure(() => JSON.stringify(1n))].join());
// expect: TypeError,TypeError
