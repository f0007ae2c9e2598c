// A callback may shrink, grow or freeze the array that is being walked.
let array = [1, 2, 3, 4];
console.log(JSON.stringify(array.map((x) => (array.length = 2, x))));
array = [1, 2];
array.forEach((x) => array.push(x * 10));
console.log(array.join());
array = [1, 2, 3];
console.log(array.indexOf(3, {valueOf: () => (array.length = 0)}));
array = [1, 2, 3];
console.log(JSON.stringify(array.slice({valueOf: () => (array.length = 1)})));
array = [1, 2, 3];
console.log(JSON.stringify(array.fill(0, {valueOf: () => (array.length = 1)})));
array = [3, 2, 1];
try {
  array.sort((a, b) => (Object.freeze(array), a - b));
} catch (error) {
  console.log(error.name, array.join());
}

// expect: [1,2,null,null]
// expect: 1,2,10,20
// expect: -1
// expect: [null,null]
// expect: [1,0,0]
// expect: TypeError 3,2,1
