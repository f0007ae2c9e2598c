import Fuse from "fuse.js";
import { report, text } from "../support.mjs";

const lines = text("lodash/lodash.js").split("\n").map((line) => line.trim()).filter((line) => line.length > 30);
const index = new Fuse(lines.map((line, id) => ({ id, line })), { keys: ["line"], threshold: 0.4 });
const queries = [
  "retruns the new aray", "iteratee", "debounse", "comparator invoked", "prototipe", "deep clone",
  "placeholder argumnets", "unicode symbls", "sorted index", "customiser",
];
report(queries.map((query) => index.search(query, { limit: 20 }).map(({ item }) => item.id)).join(";"));
