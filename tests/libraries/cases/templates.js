const page = require("handlebars/dist/handlebars").compile("{{#each xs}}<li>{{@index}} {{this}}{{/each}}");
console.log(page({ xs: ["<a>", "é"] }));
console.log(require("markdown-it")({ linkify: true }).render(readFile("node_modules/semver/README.md")));

const { createElement } = require("react");
const { renderToString } = require("react-dom/server");
const Item = ({ n }) => createElement("li", { style: { zIndex: n } }, "item ", n);
console.log(renderToString(createElement("ul", null, [1, 2].map((n) => createElement(Item, { n, key: n })))));
