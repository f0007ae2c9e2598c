// Indexes come first and ascend, whether dense or sparse; then strings and symbols as created.
const object = {
  b: 1,
  4000000000: 1,
  2: 1,
  [Symbol('s')]: 1,
  a: 1,
  4294967295: 1,
  70000: 1,
  0: 1
};
console.log(Reflect.ownKeys(object).map(String).join());
// expect: 0,2,70000,4000000000,b,a,4294967295,Symbol(s)
delete object.b;
object.b = 2;
Object.defineProperty(object, 1, {value: 1, enumerable: false});
console.log(Object.keys(object).join());  // expect: 0,2,70000,4000000000,a,4294967295,b
console.log(Object.getOwnPropertyNames(Object.assign(new String('ab'), {5: 1, x: 1})).join());
// expect: 0,1,5,length,x
