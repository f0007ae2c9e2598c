import nunjucks from "nunjucks/browser/nunjucks.js";
import { orders, report } from "../support.mjs";

const source = `{% for order in orders %}<h2>{{ order.id }}: {{ order.customer | upper }}</h2>
{{ "Paid" if order.paid else "Due" }}<ul>{% for item in order.items %}
<li>{{ loop.index }} {{ item.name }} at {{ item.price | round(1) }}</li>{% endfor %}</ul>{% endfor %}`;
const environment = new nunjucks.Environment([]);
const data = { orders: orders(500) };
let page;
for (let i = 0; i < 150; i++) page = environment.renderString(source, data);
report(page);
