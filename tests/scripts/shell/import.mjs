import { twice } from "./fixtures/module.mjs";
import all, { early } from "./fixtures/cycle_a.js";
import data from "./fixtures/data.json";
import typed from "./fixtures/data.json" with { type: "json" };

console.log(twice(early), all.seenByB, data.name); // expect: 2 [ 'early' ] é
console.log(import.meta.url.startsWith("file:///"), import.meta.filename.endsWith("/import.mjs")); // expect: true true
await new Promise((resolve) => setTimeout(resolve));
console.log((await import("./fixtures/undeclared_module.js")).default); // expect: detected
const again = await import("./fixtures/data.json", { with: { type: "json" } });
console.log(typed === data, again.default === data); // expect: true true
await import("node:absent"); // expect error: No such built-in module: node:absent
