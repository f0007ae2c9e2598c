const buffer = new ArrayBuffer(4);
const original = { map: new Map([[1, new Set([2n])]]), date: new Date(0), holes: [, /a/g], views: [new Uint8Array(buffer, 1), new DataView(buffer)] };
original.self = original;
const copy = structuredClone(original);
console.log(copy.map, copy.date, copy.holes); // expect: Map(1) { 1 => Set(1) { 2n } } 1970-01-01T00:00:00.000Z [ <1 empty item>, /a/g ]
console.log(copy !== original, copy.self === copy, copy.map !== original.map); // expect: true true true
console.log(copy.views[0].buffer === copy.views[1].buffer, copy.views[0].buffer === buffer); // expect: true false
console.log(structuredClone(new (class A { x = 1; get y() {} })())); // expect: { x: 1 }
console.log(Object.keys(structuredClone(JSON.parse('{"__proto__": 1}')))); // expect: [ '__proto__' ]

const error = structuredClone(new RangeError("far", { cause: [1] }));
console.log(error instanceof RangeError, error.message, error.cause); // expect: true far [ 1 ]

structuredClone({ f() {} }); // expect error: f() {} could not be cloned.
