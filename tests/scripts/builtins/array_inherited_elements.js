// Only the arrays that inherit an element see it in their holes.
const heir = Object.setPrototypeOf([, 1], Object.assign([], {0: 'inherited'}));
console.log(heir.slice().join(), heir.shift(), [, 1].slice().join(), [, 1].shift());
// expect: inherited,1 inherited ,1 undefined
Object.prototype[0] = 'common';
console.log([, 1].shift(), [...[, 1]].join());  // expect: common common,1
