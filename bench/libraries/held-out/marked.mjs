import { marked } from "marked";
import { report, text } from "../support.mjs";

const source = text("acorn/README.md");
let page;
for (let i = 0; i < 300; i++) page = marked.parse(source);
report(page);
