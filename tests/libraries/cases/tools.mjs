import postcss from "postcss";
import { minify } from "terser";
import * as uuid from "uuid";

const sheet = postcss.parse("a { color: red } @media print { b { margin: 0 } }");
sheet.walkDecls((declaration) => (declaration.important = true));
console.log(sheet.toString());
console.log((await minify(readFile("node_modules/semver/classes/range.js"))).code);
console.log(uuid.version(uuid.v4()), uuid.v5("tickvm", uuid.v5.DNS));
