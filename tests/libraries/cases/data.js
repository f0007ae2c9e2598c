const yaml = require("js-yaml");
const config = yaml.load("base: &b {x: 0x1f, at: 2020-01-02}\nlist:\n  - *b\n  - |\n    two\n    lines\n");
console.log(config, yaml.dump(config));

const { z } = require("zod");
const schema = z.object({ mail: z.string().email(), age: z.number().int().min(0) });
console.log(schema.safeParse({ mail: "x", age: -1.5 }).error.issues.map((issue) => issue.message));

const { Map: ImmutableMap, Range } = require("immutable");
console.log(ImmutableMap(Range(0, 5000).map((i) => ["k" + i, i])).filter((i) => i % 999 === 0).toJS());

const Decimal = require("decimal.js").set({ precision: 200 });
console.log(Decimal.acos(-1).toString(), new Decimal(2).ln().toFixed(60));

console.log(require("semver").maxSatisfying(["1.2.3", "1.9.0-rc.1", "2.0.0"], "^1.2 || >=3"));
console.log(require("dayjs")("2024-02-29T12:00").add(1, "year").format("dddd, MMMM D YYYY h:mm A"));

const pako = require("pako");
const packed = pako.deflate(readFile(require.resolve("lodash")));
console.log(packed.length, pako.inflate(packed).length);
