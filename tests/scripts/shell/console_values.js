// The expected text is what Node prints.
console.log("text", 1.5, -0, 10n, null, undefined, Symbol("s")); // expect: text 1.5 -0 10n null undefined Symbol(s)
console.log(["it's", , , 1], { "a-b": 1, get c() {} }); // expect: [ "it's", <2 empty items>, 1 ] { 'a-b': 1, c: [Getter] }
console.log({ a: { b: { c: { d: 1 } } } }); // expect: { a: { b: { c: [Object] } } }
console.log(new Map([[1, new Set("a")]]), new Uint8Array(2)); // expect: Map(1) { 1 => Set(1) { 'a' } } Uint8Array(2) [ 0, 0 ]
console.log(class A extends Map {}, async function f() {}, () => {}); // expect: [class A extends Map] [AsyncFunction: f] [Function (anonymous)]
console.log(new Date(0), /a/g, new Number(1), Object.create(null)); // expect: 1970-01-01T00:00:00.000Z /a/g [Number: 1] [Object: null prototype] {}
console.log(Promise.resolve(4), new Promise(() => {})); // expect: Promise { 4 } Promise { <pending> }

class Point {
  x = 1;
  self = this;
}
console.log(new Point()); // expect: <ref *1> Point { x: 1, self: [Circular *1] }

console.log(Array.from({ length: 12 }, (_, i) => i * i));
// expect: [
// expect:     0,   1,  4,  9, 16,
// expect:    25,  36, 49, 64, 81,
// expect:   100, 121
// expect: ]

console.log("%s=%d%% %j %s", "load", "42", { a: 1 }); // expect: load=42% {"a":1} %s
console.log("%j", new Point()); // expect: [Circular]

const { proxy, revoke } = Proxy.revocable([1], { get: () => console.log("trapped") });
console.log({ proxy }); // expect: { proxy: Proxy([ 1 ]) }
revoke();
console.log(proxy); // expect: <Revoked Proxy>
