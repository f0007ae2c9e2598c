// Packages that lean on Node's modules, its globals and Intl.
import { Linter } from "eslint";
import { DateTime, Duration } from "luxon";
import postcss from "postcss";
import { format } from "prettier";
import { createElement } from "react";
import { renderToPipeableStream, renderToString } from "react-dom/server";
import { Bench } from "tinybench";
import { createSSRApp } from "vue";
import { renderToString as renderVue } from "vue/server-renderer";
import { z } from "zod";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";

console.log(["https://example.com/a?b", "no url"].map((given) => z.url().safeParse(given).success));

const moment = DateTime.fromISO("2021-03-14T12:00:00Z").setZone("Asia/Tokyo");
console.log(moment.toISO(), moment.setLocale("de").toFormat("cccc d LLLL"), Duration.fromObject({ hours: 2 }, { locale: "en" }).toHuman());

console.log(new Linter().verify("var a = 1; if (a == b) debugger;", { rules: { "no-undef": 2, eqeqeq: 1, "no-debugger": 2 } }));

console.log(await format("const  a={b:1,c:[1,2,3]};function f(x){return x*2}", { parser: "babel" }));

const page = createElement("ul", { id: "a" }, [1, 2].map((key) => createElement("li", { key }, `é ${key}`)));
const output = new PassThrough();
const rendering = renderToPipeableStream(page, { onAllReady: () => rendering.pipe(output) });
console.log(renderToString(page), await text(output));

const styled = await postcss([(root) => root.walkDecls((declaration) => void (declaration.important = true))])
  .process("a {\n  color: red\n}", { from: "in.css", to: "out.css", map: { inline: true } });
console.log(styled.css);

console.log(await renderVue(createSSRApp({ data: () => ({ all: [1, 2] }), template: '<p v-for="n in all" :class="{ odd: n % 2 }">{{ n }} &amp;</p>' })));

const bench = new Bench({ time: 5, warmupTime: 1 }).add("sum", () => [1, 2, 3].reduce((a, b) => a + b));
await bench.run();
console.log(bench.tasks.map(({ name, result }) => [name, result.state, result.latency.mean > 0]));
