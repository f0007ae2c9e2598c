import { applyPatch, createPatch, diffWords } from "diff";
import { report, text } from "../support.mjs";

const before = text("lodash/lodash.js");
const after = before.replace(/result|array/g, "outcome");
const patch = createPatch("lodash.js", before, after);
if (applyPatch(before, patch) !== after) throw new Error("the patch does not apply");
const changes = diffWords(before.slice(0, 250000), after.slice(0, 250000));
report(patch + changes.map(({ count }) => count).join());
