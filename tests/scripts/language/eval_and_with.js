function declares(source) {
  const read = () => typeof added;
  const before = read();
  eval(source);
  return [before, read(), delete added, read()].join();
}
console.log(declares('var added = 1'));  // expect: undefined,number,true,undefined
console.log(declares('"use strict"; var added = 1'));  // expect: undefined,undefined,true,undefined
console.log(declares('function added() {}'));  // expect: undefined,function,true,undefined

var place = 'global';
(function (argument) {
  let place = 'local';
  console.log(eval('place'), (0, eval)('place'), eval(...['place']), eval('arguments[0]'));
  // expect: local global local 4
  try { eval('var place'); } catch (error) { console.log(error.name); }  // expect: SyntaxError
})(4);

const scope = {place: 'held', hidden: 1, self() { return this === scope; }};
scope[Symbol.unscopables] = {hidden: true};
with (scope) {
  var place = place + '!';
  console.log(self(), typeof hidden, (() => place)());  // expect: true undefined held!
}
console.log(place, scope.place);  // expect: global held!

const completions = [
  '1; if (false) 2', '1; var x', '1; do { 2; break; } while (0)', '1; try { 2 } finally { 3 }',
  'do { try { 2 } finally { 3; break } } while (0)', '1; switch (1) { case 1: 4 }',
];
console.log(completions.map((source) => String(eval(source))).join());
// expect: undefined,1,2,2,3,4
console.log(new Function('a', 'b = 2', 'return a + b')(1));  // expect: 3
