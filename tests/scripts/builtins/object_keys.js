// Keys come as indices, then strings, then symbols; and a getter may remove one still to come.
const symbol = Symbol('s');
const object = {b: 1, [symbol]: 2, 10: 3, a: 4, 2: 5};
Object.defineProperty(object, 'hidden', {value: 6});
console.log(Reflect.ownKeys(object).map(String).join(), Object.values(object).join());
console.log(Reflect.ownKeys(Object.assign({}, object, null, 'x')).map(String).join());
console.log(Object.entries({get a() { delete this.b; return 1; }, b: 2, c: 3}).join(' '));

const log = [];
Object.assign({set x(value) { log.push(value); }}, {x: 1}, {x: 2});
console.log(log.join(), JSON.stringify(Object.fromEntries(new Map([['k', 1], [0, 2]]))));

const keys = Object.keys({p: 1, q: 2});
keys.push('changed');
console.log(Object.keys({p: 1, q: 2}).join());

// expect: 2,10,b,a,hidden,Symbol(s) 5,3,1,4
// expect: 0,2,10,b,a,Symbol(s)
// expect: a,1 c,3
// expect: 1,2 {"0":2,"k":1}
// expect: p,q
