import * as acorn from "acorn";
import { report, text } from "../support.mjs";

const source = text("lodash/lodash.js");
let tree;
for (let i = 0; i < 16; i++) tree = acorn.parse(source, { ecmaVersion: 2022 });
report(JSON.stringify(tree));
