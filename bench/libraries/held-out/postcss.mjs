import postcss from "postcss";
import { report, text } from "../support.mjs";

const source = ["a11y-dark", "agate", "github", "monokai", "nord"]
  .map((theme) => text(`highlight.js/styles/${theme}.css`)).join("\n").repeat(10);
const theming = {
  postcssPlugin: "theming",
  Once(root) {
    root.walkComments((comment) => { comment.remove(); });
    root.walkRules((rule) => { rule.selectors = rule.selectors.map((selector) => `.page ${selector}`); });
    root.walkDecls("color", (declaration) => { declaration.cloneBefore({ value: `var(--ink, ${declaration.value})` }); });
  },
};
let sheet;
for (let i = 0; i < 40; i++) sheet = postcss([theming]).process(source, { from: undefined }).css;
report(sheet);
