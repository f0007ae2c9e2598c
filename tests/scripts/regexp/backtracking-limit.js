// A match may backtrack through 256 MB of choices, and past that throws.
// skip: --no-jit because the interpreter takes seconds to fill that much
const choices = /^(?:(a)|(b)|ab)*c/;
console.log(choices.test("ab".repeat(5e5) + "c"));
// expect: true
try {
  choices.test("ab".repeat(1e7));
} catch (error) {
  console.log(String(error));
}
// expect: RangeError: Regular expression needs more than 256 MB to backtrack
console.log(choices.test("abc"));
// expect: true
