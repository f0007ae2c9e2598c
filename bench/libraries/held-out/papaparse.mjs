import Papa from "papaparse";
import { orders, report } from "../support.mjs";

let rows = orders(5000).flatMap(({ items, ...order }) => items.map((item) => ({ ...order, ...item })));
for (let i = 0; i < 8; i++) rows = Papa.parse(Papa.unparse(rows), { header: true, dynamicTyping: true }).data;
report(JSON.stringify(rows));
