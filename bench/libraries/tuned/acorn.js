const acorn = library("acorn/dist/acorn.js");
const source = text("lodash/lodash.js");
let tree;
for (let i = 0; i < 10; i++) tree = acorn.parse(source, { ecmaVersion: 2022 });
report(JSON.stringify(tree));
