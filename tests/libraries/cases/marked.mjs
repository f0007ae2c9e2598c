import { marked } from "marked";

for (const name of ["marked", "semver", "ramda"]) {
  console.log(marked.parse(readFile(`node_modules/${name}/README.md`)));
}
