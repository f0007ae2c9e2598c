// A string that would be too long is refused at once.
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
console.log(failure(() => "ab".repeat(2 ** 30)), failure(() => "a".padEnd(2 ** 53)));
// expect: RangeError RangeError
console.log(failure(() => "a".repeat(-1)), failure(() => String.fromCodePoint(0x110000)));
// expect: RangeError RangeError
