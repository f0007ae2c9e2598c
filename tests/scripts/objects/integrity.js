// Freezing or reconfiguring one object leaves the others of its shape as they were.
'use strict';
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
const make = () => ({x: 1, y: 2, 0: 'element'});
const assign = (object, key) => failure(() => { object[key] = 5; }) ?? 'ok';
const assignX = (object) => failure(() => { object.x = 5; }) ?? 'ok';
for (let i = 0; i < 50; i++) assignX(make());
const frozen = Object.freeze(make()), sealed = Object.seal(make());
console.log([
  assignX(frozen), assign(frozen, 0), assignX(sealed), assign(sealed, 0), assign(sealed, 1),
  assignX(make())
].join());
// expect: TypeError,TypeError,ok,ok,TypeError,ok
console.log([Object.isFrozen(frozen), Object.isFrozen(sealed), Object.isSealed(sealed)].join());
// expect: true,false,true
const hidden = Object.defineProperty(make(), 'x', {enumerable: false});
console.log(JSON.stringify([hidden, make(), hidden.x]));
// expect: [{"0":"element","y":2},{"0":"element","x":1,"y":2},1]
