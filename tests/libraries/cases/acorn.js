const acorn = require("acorn");
const tree = acorn.parse(readFile(require.resolve("acorn")), { ecmaVersion: 2022, locations: true });
console.log(JSON.stringify(tree));
console.log(acorn.parse("a ??= /x/u", { ecmaVersion: 2022 }).body[0]);
