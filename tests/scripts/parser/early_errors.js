// An early error is reported even in a function that is never called.
function messageOf(source) {
  try {
    (0, eval)(`function unused() { ${source} }`);
    return "accepted";
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}
console.log(messageOf("let a; let a;")); // expect: SyntaxError: Identifier 'a' has already been declared
console.log(messageOf("const a;")); // expect: SyntaxError: Missing initializer in const declaration
console.log(messageOf("break;")); // expect: SyntaxError: Illegal break statement
console.log(messageOf("1 = 2;")); // expect: SyntaxError: Invalid left-hand side in assignment
console.log(messageOf("a ?? b || c;")); // expect: SyntaxError: '??' cannot be mixed with '&&' or '||' without parentheses
console.log(messageOf("'use strict'; with (a) {}")); // expect: SyntaxError: Strict mode code may not include a with statement
console.log(messageOf("/(/;")); // expect: SyntaxError: Invalid regular expression: /(/: Unterminated group
console.log(messageOf("class A { m() { this.#x } }")); // expect: SyntaxError: Private field '#x' must be declared in an enclosing class
console.log(messageOf("({a = 1});")); // expect: SyntaxError: Invalid shorthand property initializer
console.log(messageOf("({a = 1} = {});")); // expect: accepted
