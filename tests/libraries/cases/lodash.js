const _ = require("lodash");
const words = _.words(readFile(require.resolve("lodash")));
console.log(_(words).map(_.snakeCase).countBy().toPairs().orderBy([1, 0], "desc").take(40).value());
console.log(_.template("<% _.each(xs, (x) => { %><%- x %>,<% }) %>")({ xs: ["<a>", "é&"] }));
console.log(_.cloneDeep({ a: new Map([[1, [2n]]]), b: new Date(0), c: new Int8Array(2) }));
console.log(require("lodash/fp").flow(_.deburr, _.startCase)("déjà vu"));
_.debounce(() => console.log("debounced"), 5)();
