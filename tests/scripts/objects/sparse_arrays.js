// Huge indexes cost no memory, and an array that is filled backwards ends up like any other.
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
const huge = [1];
huge[4294967294] = 'last';
huge[4294967295] = 'no index';
console.log([huge.length, huge[4294967294], 5 in huge, Object.keys(huge)].join());
// expect: 4294967295,last,false,0,4294967294,4294967295
console.log(failure(() => huge.push(1)));  // expect: RangeError
huge.length = 2;
console.log(Object.keys(huge).join());  // expect: 0,4294967295
const backwards = [];
for (let i = 2999; i >= 0; i--) backwards[i] = i;
console.log([backwards.length, backwards.every((x, i) => x === i), backwards.pop()].join());
// expect: 3000,true,2999
console.log([-1, 1.5, 2 ** 32].map((length) => failure(() => backwards.length = length)).join());
// expect: RangeError,RangeError,RangeError

// An array stays right as it turns dense again: by filling up to a far element, or by emptying.
const filledLater = [];
filledLater[3000] = 'last';
for (let i = 0; i < 3000; i++) filledLater[i] = i;
console.log(filledLater.length, filledLater.pop(), filledLater.shift(), filledLater[2998]);
// expect: 3001 last 0 2999
filledLater[1e6] = 1;
filledLater.length = 0;
console.log(filledLater.push('a'), Object.keys(filledLater).join());  // expect: 1 0
