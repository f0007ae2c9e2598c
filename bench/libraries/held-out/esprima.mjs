import esprima from "esprima";
import { report, text } from "../support.mjs";

const source = text("handlebars/dist/handlebars.js");
let tree;
for (let i = 0; i < 20; i++) tree = esprima.parseScript(source, { range: true, tokens: true });
report(JSON.stringify(tree.tokens));
