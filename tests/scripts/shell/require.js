function failureOf(name) {
  try {
    require(name);
  } catch (error) {
    return `${error.code ?? error.name} ${error.message.replaceAll(__dirname, ".")}`;
  }
}
console.log(require("./fixtures/cycle_a")); // expect: { early: 1, seenByB: [ 'early' ] }
console.log(require("./fixtures/cycle_a.js") === require("./fixtures/../fixtures/cycle_a")); // expect: true
console.log(require("./fixtures/data")); // expect: { name: 'é' }
console.log(require("./fixtures/module.mjs").twice(2)); // expect: 4
console.log(require("./fixtures/undeclared_module.js").default); // expect: detected

console.log(failureOf("./absent")); // expect: MODULE_NOT_FOUND Cannot find module './absent' from .
console.log(failureOf("fs")); // expect: MODULE_NOT_FOUND Cannot load 'fs': it is a Node built-in module, and tickvm has none of those
console.log(failureOf("./fixtures/throws")); // expect: RangeError run 1
console.log(failureOf("./fixtures/throws")); // expect: RangeError run 2
