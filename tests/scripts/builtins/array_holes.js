// Methods tell a hole from undefined, and see elements that a prototype supplies.
const show = (array) => Object.keys(array).map((i) => `${i}:${array[i]}`).join(' ') + ` /${array.length}`;
const holey = () => [3, , undefined, 1];

console.log(show(holey().map((x) => x)));
console.log(show(holey().filter(() => true)));
console.log(show(holey().sort()));
console.log(show(holey().reverse()));
console.log(show(holey().concat(holey()).slice(1, 6)));
console.log(show(Array.from(holey())));
console.log(show(holey().copyWithin(0, 1)));
console.log(holey().indexOf(undefined), holey().findIndex((x) => x === undefined));
console.log([,].includes(undefined), holey().join('-'));

Array.prototype[1] = 'inherited';
console.log(show(holey().slice()));
const shifted = holey();
shifted.shift();
console.log(show(shifted));

// expect: 0:3 2:undefined 3:1 /4
// expect: 0:3 1:undefined 2:1 /3
// expect: 0:1 1:3 2:undefined /4
// expect: 0:1 1:undefined 3:3 /4
// expect: 1:undefined 2:1 3:3 /5
// expect: 0:3 1:undefined 2:undefined 3:1 /4
// expect: 1:undefined 2:1 3:1 /4
// expect: 2 1
// expect: true 3---1
// expect: 0:3 1:inherited 2:undefined 3:1 /4
// expect: 0:inherited 1:undefined 2:1 /3
