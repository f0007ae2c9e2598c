// A warm access sees every kind of change along the prototype chain.
const top = {
  value: 'top'
},
      middle = Object.create(top), object = Object.create(middle);
function read() {
  let value;
  for (let i = 0; i < 30; i++) value = object.value;
  return String(value);
}
console.log(read());  // expect: top
top.value = 'assigned';
console.log(read());  // expect: assigned
middle.value = 'shadowed';
console.log(read());  // expect: shadowed
Object.defineProperty(middle, 'value', {get: () => 'getter'});
console.log(read());  // expect: getter
Object.defineProperty(middle, 'value', {get: () => 'another getter'});
console.log(read());  // expect: another getter
delete middle.value;
console.log(read());  // expect: assigned
Object.setPrototypeOf(middle, {value: 'new parent'});
console.log(read());  // expect: new parent
Object.setPrototypeOf(object, null);
console.log(read());  // expect: undefined
const withGetter = (result) => Object.defineProperty({}, 'own', {get: () => result});
console.log([1, 2, 3, 4].map(withGetter).map((each) => each.own).join());  // expect: 1,2,3,4
Array.prototype[1] = 'inherited';
console.log([0, , 2][1]);  // expect: inherited
