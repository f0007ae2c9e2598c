// These need no arguments object, and behave as if they had one.
function reads(a, b) {
  return [a, b, arguments.length, arguments[0], arguments[2], arguments['1'], arguments[-1]].join();
}
console.log(reads(1), reads(1, 2, 3));  // expect: 1,,1,1,,, 1,2,3,1,3,2,
function byKey(key) { return arguments[key]; }
console.log(byKey('callee') === byKey, byKey('length'), byKey(0));  // expect: true 1 0
function captures(a, b) { return () => a; arguments[0]; }
function forwards(a) { return reads.apply(this, arguments); }
console.log(captures(5)(), forwards(4, 5, 6));  // expect: 5 4,5,3,4,6,5,
function ownApply() { return ({apply: (self, all) => all.length}).apply(null, arguments); }
console.log(ownApply(1, 2));  // expect: 2
function strict(a) { 'use strict'; a = 2; return arguments[0]; }
function sloppy(a) { a = 2; return arguments[0]; }
function sloppyInner(a) { (() => a++)(); return arguments[0]; }
console.log(strict(1), sloppy(1), sloppy(), sloppyInner(1));  // expect: 1 2 undefined 2

function mapped(a, b, c) {
  arguments[0] = 'set';
  delete arguments[1];
  arguments[1] = 'apart';
  Object.defineProperty(arguments, 2, {writable: false});
  c = 'apart';
  return [a, b, c, Object.keys(arguments).join(''), ...arguments].join();
}
console.log(mapped(1, 2, 3, 4));  // expect: set,2,apart,0123,set,apart,3,4
function asReceiver() { return arguments[0](); }
console.log(asReceiver(function () { return this.length; }, 0, 0));  // expect: 3
console.log(((first, ...rest) => rest.join())(1, 2, 3));  // expect: 2,3
