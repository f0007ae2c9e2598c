// Shortening stops above an element that cannot be deleted, and a read-only length bars growth.
'use strict';
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
const array = [0, 1, 2, 3, 4];
Object.defineProperty(array, 1, {configurable: false});
console.log([failure(() => array.length = 0), array.length, 2 in array].join());
// expect: TypeError,2,false
Object.defineProperty(array, 'length', {writable: false});
array[0] = 'changed';
console.log([failure(() => array[2] = 1), failure(() => array.push(1)), array].join());
// expect: TypeError,TypeError,changed,1
const regrown = [1, 2, 3];
regrown.length = 1;
regrown.length = 3;
console.log(JSON.stringify(regrown));  // expect: [1,null,null]
