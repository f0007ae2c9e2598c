const tag = (strings) => strings;
const site = () => tag`a${0}\u`;
console.log(site() === site(), site() === tag`a${0}\u`, site()[1], site().raw[1], Object.isFrozen(site()));
// expect: true false undefined \u true

const table = () => [1, 2, 3, 4, 5, 6, 7, , 'nine', -10];
table().fill(0);
console.log(table().join(), 7 in table());  // expect: 1,2,3,4,5,6,7,,nine,-10 false

// Longer than one instruction can list.
const numbers = Array.from({length: 200}, (_, i) => i);
const array = Function('x', `return [${numbers.map((i) => `x + ${i}`)}]`)(1);
const object = Function('x', `return {${numbers.map((i) => `k${i}: x + ${i}`)}}`)(1);
console.log(array.length, array[199], Object.keys(object).length, object.k199);
// expect: 200 200 200 200
console.log(JSON.stringify({b: 1, a: 2, b: 3, 1: 4, ['__proto__']: 5}));
// expect: {"1":4,"b":3,"a":2,"__proto__":5}
