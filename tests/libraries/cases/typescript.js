const ts = require("typescript");
const compilerOptions = { target: ts.ScriptTarget.ES5, module: ts.ModuleKind.CommonJS };
console.log(ts.transpileModule(readFile(require.resolve("lodash")), { compilerOptions }).outputText);
const source = "enum E { A } export class C<T> { async *f(...a: T[]) { for (const x of a) yield x?.y } }";
console.log(ts.transpile(source, compilerOptions));
