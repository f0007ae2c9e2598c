const ts = library("typescript/lib/typescript.js");
const options = { compilerOptions: { target: ts.ScriptTarget.ES5 } };
report(ts.transpileModule(text("lodash/lodash.js"), options).outputText);
