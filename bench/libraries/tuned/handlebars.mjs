import handlebars from "handlebars";
import { orders, report } from "../support.mjs";

const source = `{{#each orders}}<h2>{{id}}: {{customer}}</h2>{{#if paid}}Paid{{else}}Due{{/if}}
<ul>{{#each items}}<li>{{@index}} {{name}} at {{price}}</li>{{/each}}</ul>{{/each}}`;
const data = { orders: orders(500) };
let page;
for (let i = 0; i < 150; i++) page = handlebars.compile(source)(data);
report(page);
