import { addBusinessDays, format } from "date-fns";
import * as estree from "prettier/plugins/estree";
import * as babel from "prettier/plugins/babel";
import * as prettier from "prettier/standalone";
import * as R from "ramda";

console.log(format(addBusinessDays(new Date(2024, 1, 28), 10), "PPPP"));
console.log(R.pipe(R.range(0), R.groupBy((n) => n % 3), R.map(R.sum))(100));
const source = readFile("node_modules/semver/classes/range.js");
console.log(await prettier.format(source, { parser: "babel", plugins: [babel, estree] }));
