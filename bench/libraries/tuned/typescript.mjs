import { createRequire } from "node:module";
import { report, text } from "../support.mjs";

// An import would first scan all 9 MB for the names that it exports.
const ts = createRequire(import.meta.url)("typescript");
const options = { compilerOptions: { target: ts.ScriptTarget.ES5 } };
report(ts.transpileModule(text("lodash/lodash.js"), options).outputText);
