// A spread copy shares nothing with its source, whatever the literal holds besides.
const wide = {a: 1, b: 2, c: 3, d: 4, e: 5, f: 6};
wide.g = 7;
const seen = new Set([wide]);
const copy = {...wide, a: 0, h: 8};
copy.g = 0;
console.log(Object.values(wide).join(''), Object.values(copy).join(''), seen.has({...wide}));
// expect: 1234567 02345608 false

const child = {...wide, inherited() { return super.a; }, __proto__: {a: 'parent'}};
console.log(child.inherited(), child.a);  // expect: parent 1
console.log(Object.keys({0: 0, ...wide})[0], Object.getPrototypeOf({__proto__: null, ...wide}));
// expect: 0 null
console.log(Object.isExtensible({...Object.preventExtensions({a: 1})}));  // expect: true
