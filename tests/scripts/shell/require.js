function failureOf(name) {
  try {
    require(name);
  } catch (error) {
    return `${error.code ?? error.name} ${error.message.split("\n")[0]}`;
  }
}
console.log(require("./fixtures/cycle_a")); // expect: { early: 1, seenByB: [ 'early' ] }
console.log(require("./fixtures/cycle_a.js") === require("./fixtures/../fixtures/cycle_a")); // expect: true
console.log(require("./fixtures/data")); // expect: { name: 'é' }
console.log(require("./fixtures/module.mjs").twice(2)); // expect: 4
console.log(require("./fixtures/undeclared_module.js").default); // expect: detected

console.log(failureOf("./absent")); // expect: MODULE_NOT_FOUND Cannot find module './absent'
console.log(failureOf("./fixtures/throws")); // expect: RangeError run 1
console.log(failureOf("./fixtures/throws")); // expect: RangeError run 2
