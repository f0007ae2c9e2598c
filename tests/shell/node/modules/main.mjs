import "./first.mjs";
import { x } from "./forwards.cjs";
import { createRequire } from "node:module";
import { spawn } from "node:child_process";

const require = createRequire(import.meta.url);
const failure = (error) => `${error.name} ${error.code}`;
console.log(x, typeof spawn, import.meta.resolve("./absent.js").endsWith("/modules/absent.js"));
for (const name of ["dual", "dual/x/c", "dual/x/no", "dual/bad", "dual/c.js", "#plain", "#inner/greeting", "#none", "absent", "./greeting", ".",
  "./greeting.mjs?v=1", "./awaits.js", "./replaces.mjs", "node:absent", "data:text/javascript,export default 1", "https://a/b"]) {
  const required = await (async () => require(name))().then((all) => (all.default ? Object.keys(all) : all), failure);
  console.log(name, required, await import(name).then((all) => all.default, failure));
}
