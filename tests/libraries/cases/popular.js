// A small job for each of forty much used packages. With an argument, it does only that one.
"use strict";
const fs = require("node:fs");
const { Readable } = require("node:stream");

const jobs = {
  chalk: ({ Chalk }) => new Chalk({ level: 3 }).bold.hex("#f80")("a"),
  commander: ({ Command }) => new Command("x").option("-n, --number <n>", "how many", Number).parse(["-n", "3"], { from: "user" }).helpInformation(),
  yargs: (yargs) => yargs(["go", "--n=3"]).scriptName("x").option("n", { type: "number" }).parse(),
  debug(debug) {
    debug.enable("a:*");
    debug.inspectOpts.hideDate = true;
    let line;
    Object.assign(debug("a:b"), { log: (...parts) => (line = parts) })("%o", { a: 1 });
    return line;
  },
  ms: (ms) => [ms("2 days"), ms(60000)],
  minimatch: ({ minimatch }) => minimatch("a/b/c.js", "a/**/*.{js,ts}"),
  glob: async ({ glob }) => (await glob("node_modules/ms/*")).sort(),
  "fast-glob": async (glob) => (await glob("node_modules/qs/lib/**/*.js")).sort(),
  async "fs-extra"(extra) {
    await extra.outputJson("scratch/a/b.json", { a: 1 });
    await extra.copy("scratch/a", "scratch/c");
    return extra.readJson("scratch/c/b.json").finally(() => extra.remove("scratch"));
  },
  picomatch: (picomatch) => ["a.js", "b.md"].filter((name) => picomatch("*.!(md)")(name)),
  ajv(Ajv) {
    const validate = new Ajv().compile({ type: "object", properties: { a: { type: "integer" } } });
    return [validate({ a: 1.5 }), validate.errors];
  },
  yaml: (yaml) => yaml.stringify(yaml.parse("a: &x [1, 2]\nb: *x\nc: !!binary aGk=")),
  dotenv: (dotenv) => dotenv.parse(Buffer.from('A=1\nB="x\\ny" # note')),
  nanoid: ({ nanoid }) => /^[\w-]{21}$/.test(nanoid()),
  rxjs: (rx) => rx.lastValueFrom(rx.interval(1).pipe(rx.map((n) => n * n), rx.take(4), rx.toArray())),
  immer: ({ produce }) => produce({ a: [1], b: {} }, (draft) => void draft.a.push(2)),
  moment: (moment) => moment.utc("2020-02-29").add(1, "year").format("LLLL"),
  qs: (qs) => qs.stringify(qs.parse("a[b][]=1&a[b][]=%C3%A9")),
  cheerio: ({ load }) => load("<ul><li>a<li class=x>b</ul>")("li.x").addClass("y").parent().html(),
  jsonwebtoken: (jwt) => jwt.verify(jwt.sign({ a: 1 }, "secret", { noTimestamp: true }), "secret"),
  "csv-parse": ({ parse }) => Readable.from(['a,b\n1,"x', '\ny"\n']).pipe(parse({ columns: true })).toArray(),
  papaparse: (papa) => papa.parse("a;b\n1;2", { header: true, dynamicTyping: true }).data,
  ejs: (ejs) => (ejs.default ?? ejs).render("<% for (const n of all) { %><%= n %><% } %>", { all: ["<", 2] }),
  mustache: (mustache) => mustache.render("{{#all}}{{.}},{{/all}}", { all: ["<", 2] }),
  "highlight.js": (hljs) => hljs.highlight("def f(x): return 'a'", { language: "python" }).value,
  "@babel/core": (babel) => babel.transformSync("let a = b", { configFile: false, plugins: [() => ({ visitor: { Identifier: ({ node }) => void (node.name += "_") } })] }).code,
  graphql: async ({ graphql, buildSchema }) => JSON.stringify(await graphql({ schema: buildSchema("type Query { a: Int }"), source: "{ a }", rootValue: { a: () => 1 } })),
  "lru-cache": ({ LRUCache }) => [...new LRUCache({ max: 2, ttl: 1e6 }).set("a", 1).set("b", 2).set("c", 3).keys()],
  "p-limit": ({ default: limit }) => limit(2).map([1, 2, 3], async (n) => n * 2),
  "iconv-lite": (iconv) => iconv.decode(iconv.encode("日本語", "shift_jis"), "shift_jis"),
  "mime-types": (mime) => mime.contentType("a.json"),
  winston: ({ createLogger, format, transports }) => new Promise((resolve) => {
    createLogger({ format: format.json(), transports: [new transports.Console()] }).on("finish", resolve).info("hello", { a: 1 }).end();
  }),
  pino: (pino) => new Promise((write) => pino({ timestamp: false, base: null }, { write }).child({ a: 1 }).info("hello %d", 2)),
  chai({ expect }) {
    try {
      return expect({ a: [1] }).to.deep.equal({ a: [2] });
    } catch (error) {
      return error.message;
    }
  },
  async jszip(Zip) {
    const packed = await new Zip().file("a", "é".repeat(99)).generateAsync({ type: "nodebuffer", compression: "DEFLATE" });
    return (await Zip.loadAsync(packed)).file("a").async("string");
  },
  "source-map"({ SourceMapGenerator }) {
    const map = new SourceMapGenerator({ file: "b.js", sourceRoot: "http://a/" });
    map.addMapping({ source: "a.js", original: { line: 1, column: 2 }, generated: { line: 3, column: 4 } });
    return map.toString();
  },
  "fast-xml-parser": ({ XMLParser }) => JSON.stringify(new XMLParser({ ignoreAttributes: false }).parse('<a b="1"><c>2</c><c/></a>')),
  sass: (sass) => sass.compileString("$w: 2px; a { b { width: $w * 3 } }").css,
  validator: (validator) => [validator.isEmail("a@b.co"), validator.isURL("http://a")],
  through2: (through) => fs.createReadStream("node_modules/ms/license.md")
    .pipe((through.default ?? through)((chunk, _, done) => done(null, `${chunk.length}`))).reduce((all, chunk) => all + chunk, ""),
};

(async () => {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(jobs)) console.log(name, await jobs[name](require(name)));
})();
