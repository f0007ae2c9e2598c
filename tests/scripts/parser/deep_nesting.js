// Nesting beyond the stack is a RangeError, whatever is nested. Less than that runs.
const shapes = {
  parentheses: ["(", "1", ")"],
  arrays: ["[", "1", "]"],
  objects: ["x={a:", "1", "}"],
  blocks: ["{", "1", "}"],
  functions: ["x=function(){", "1", "}"],
  arrows: ["x=>", "1", ""],
  unary: ["!", "1", ""],
  templates: ["`${", "1", "}`"],
  ifs: ["if(1)", "1", ""],
  patterns: ["[", "x", "]", "=[]"],
  constructors: ["new ", "Function", ""],
  classes: ["x=class{m(){", "1", "}}"],
};
function outcome([open, middle, close, end = ""], depth) {
  try {
    Function(open.repeat(depth) + middle + close.repeat(depth) + end);
    return "compiles";
  } catch (error) {
    return error.name;
  }
}
for (const depth of [300, 200000]) {
  console.log([...new Set(Object.values(shapes).map((shape) => outcome(shape, depth)))].join());
}
// expect: compiles
// expect: RangeError
