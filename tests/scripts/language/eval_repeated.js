// Each evaluation of the same source has its own functions, variables and template objects.
const counters = [0, 1].map(() => (0, eval)('let count = 0; () => ++count'));
console.log(counters[0](), counters[0](), counters[1]());  // expect: 1 2 1
console.log(Function('a', 'return a') === Function('a', 'return a'));  // expect: false

const read = (x) => eval('x');
const readOther = (y, x) => eval('x');
console.log(read(1), read(2), readOther(3, 4));  // expect: 1 2 4

globalThis.tag = (strings) => strings;
console.log((0, eval)('tag`a`') === (0, eval)('tag`a`'));  // expect: false

// The same text, with the parameters ending elsewhere.
Function('a', '/*\n) {\n*/');
Function('a\n) {\n/*', '*/');  // expect error: SyntaxError
