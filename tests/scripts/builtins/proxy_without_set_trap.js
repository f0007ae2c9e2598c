// With no `set` trap, an assignment goes straight to the target only if nothing could tell.
'use strict';
const log = [];
const array = [];
new Proxy(array, {}).push(1, 2);

const withSetter = new Proxy({__proto__: {set x(value) { log.push(this === withSetter); }}}, {});
withSetter.x = 1;
for (const trap of ['defineProperty', 'getOwnPropertyDescriptor']) {
  new Proxy({}, {[trap]: (...list) => (log.push(trap), Reflect[trap](...list))}).x = 1;
}
const target = {}, child = Object.create(new Proxy(target, {}));
child.x = 1;
const inner = new Proxy({}, {set: (object, key, value, receiver) => log.push(receiver === outer)});
const outer = new Proxy(inner, {});
outer.x = 1;
console.log(array.join(), log.join(), Object.hasOwn(child, 'x'), 'x' in target);
// expect: 1,2 true,defineProperty,getOwnPropertyDescriptor,true true false

const {proxy, revoke} = Proxy.revocable(target, {get set() { return revoke(); }});
for (const refusing of [proxy, new Proxy(Object.freeze({x: 0}), {})]) {
  try {
    refusing.x = 1;
  } catch (error) {
    console.log(error.name, 'x' in target);
  }
}
// expect: TypeError false
// expect: TypeError false
