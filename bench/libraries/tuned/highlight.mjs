import highlighter from "highlight.js/lib/core";
import javascript from "highlight.js/lib/languages/javascript";
import { report, text } from "../support.mjs";

highlighter.registerLanguage("javascript", javascript);
const source = text("lodash/lodash.js");
let page;
for (let i = 0; i < 4; i++) page = highlighter.highlight(source, { language: "javascript" }).value;
report(page);
