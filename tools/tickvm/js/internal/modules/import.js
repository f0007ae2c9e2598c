// Serves the engine's `import`, and lets `require` load an ES module.
//
// The engine knows only modules that have source. So whatever else is imported (CommonJS, JSON, a
// built-in module) gets a small module made for it, a facade, which fetches the values when its
// turn comes to run.
"use strict";

const native = binding("modules");
const { Module, directoryOf, formatOf } = require("internal/modules/cjs");
const { fileURLToPath, hrefOfPath } = require("internal/file_url");
const loader = () => require("internal/modules/require");
const fail = (Type, code, message) => require("internal/errors").codedError(Type, code, message);

const FACADE = "node:internal/facade/";
let mainUrl;
// From the URL of what is imported to the URL that the engine knows it by.
const engineUrls = new Map();
// From the engine's URL to {source}, or to {names, fetch} for a facade.
const plans = new Map();

const ownValue = (object, name) => (Object(object) === object && Object.hasOwn(object, name) ? object[name] : undefined);

function planCommonJs(filename, source) {
  const found = require("internal/modules/commonjs_names").exportedNamesOf(filename, source);
  const names = [...found].filter((name) => name !== "default" && name !== "module.exports" && name.isWellFormed());
  const fetch = () => {
    const all = Module._load(filename, undefined, false);
    const read = (name) => {
      try {
        return ownValue(all, name);
      } catch {
        // A getter may need an optional package. That must not fail an import that never reads it.
        return undefined;
      }
    };
    return [all, all, ...names.map(read)];
  };
  return { names: ["default", "module.exports", ...names], fetch };
}

function planBuiltin(url) {
  const all = require("internal/modules/builtins").loadBuiltin(url);
  const names = Object.keys(all);
  return { names: ["default", ...names], fetch: () => [all, ...names.map((name) => all[name])] };
}

function planFile(url) {
  const filename = fileURLToPath(url);
  const ending = require("path").extname(filename);
  const format = formatOf(filename);
  if (format === "json") return { names: ["default"], fetch: () => [Module._load(filename, undefined, false)] };
  if (format === "typescript") loader().refuseTypeScript(filename);
  if (!["", ".js", ".mjs", ".cjs"].includes(ending)) {
    throw fail(TypeError, "ERR_UNKNOWN_FILE_EXTENSION", `Unknown file extension "${ending}" for ${filename}`);
  }
  const source = loader().readSource(filename);
  const isCommonJs = format === undefined ? loader().isCommonJs(filename, source) : format === "commonjs";
  return isCommonJs ? planCommonJs(filename, source) : { source };
}

function planData(url) {
  const [, type = "", parameters = "", body = ""] = /^data:([^;,]*)([^,]*),([^#]*)/.exec(url) ?? [];
  const text = decodeURIComponent(body);
  const source = parameters.endsWith(";base64") ? require("buffer").Buffer.from(text, "base64").toString() : text;
  if (/^\s*(text|application)\/javascript\s*$/i.test(type)) return { source };
  if (type === "application/json") return { names: ["default"], fetch: () => [loader().parseJson(source, url)] };
  throw fail(RangeError, "ERR_UNKNOWN_MODULE_FORMAT", `Unknown module format: ${type} for URL ${url}`);
}

function planOf(url) {
  const scheme = url.slice(0, url.indexOf(":") + 1);
  if (scheme === "file:") return planFile(url);
  if (scheme === "node:") return planBuiltin(url);
  if (scheme === "data:") return planData(url);
  throw fail(Error, "ERR_UNSUPPORTED_ESM_URL_SCHEME", "Only URLs with a scheme in: file, data, and node are " +
    `supported by the default ESM loader. Received protocol '${scheme}'`);
}

// The referrer is a path for CommonJS, and may be any name for other code.
const urlOfReferrer = (referrer) => (/^(file|data):/.test(referrer) ? referrer : hrefOfPath(referrer || "[eval]"));

function resolve(specifier, referrer) {
  if (referrer.startsWith(FACADE)) return specifier;
  const url = require("internal/modules/resolve").resolve(specifier, urlOfReferrer(referrer));
  if (!engineUrls.has(url)) {
    const plan = planOf(url);
    engineUrls.set(url, plan.fetch ? FACADE + url : url);
    plans.set(engineUrls.get(url), plan);
  }
  return engineUrls.get(url);
}

function load(url) {
  const { source, names } = plans.get(url);
  if (source !== undefined) return source;
  const variables = names.map((_, i) => `v${i}`);
  const exported = names.map((name, i) => `v${i} as ${JSON.stringify(name)}`);
  return `const [${variables.join()}] = import.meta.fetch(); export { ${exported.join()} };`;
}

function initializeImportMeta(url, meta) {
  if (url.startsWith(FACADE)) {
    meta.fetch = plans.get(url).fetch;
    return;
  }
  if (url.startsWith("file:")) {
    const filename = fileURLToPath(url);
    meta.dirname = directoryOf(filename);
    meta.filename = filename;
  }
  meta.main = url === mainUrl;
  meta.resolve = function resolve(specifier) {
    try {
      return require("internal/modules/resolve").resolve(`${specifier}`, url);
    } catch (error) {
      if (error.url === undefined) throw error;
      return error.url;
    }
  };
  meta.url = url;
}

function setMainUrl(url) {
  mainUrl = url;
  engineUrls.set(url, url);
}

function runNow(source, url, describe) {
  const { exports, awaits, isRunning } = native.linkModule(source, url);
  if (isRunning) throw fail(Error, "ERR_REQUIRE_CYCLE_MODULE", `Cannot require() ES Module ${describe()} in a cycle.`);
  if (awaits) {
    throw fail(Error, "ERR_REQUIRE_ASYNC_MODULE",
      `require() cannot be used on an ESM graph with top-level await. Use import() instead.\n  Requiring ${describe()}`);
  }
  native.runModule(url);
  return exports;
}

function requireModule(target, filename, source) {
  const url = hrefOfPath(filename);
  engineUrls.set(url, url);
  const exports = runNow(source, url, () => filename);
  if ("module.exports" in exports) {
    target.exports = exports["module.exports"];
  } else if ("default" in exports && !("__esModule" in exports)) {
    // Code that was compiled from `import` looks for this mark before it takes `default`.
    const from = JSON.stringify(url);
    const marked = `export * from ${from}; export { default } from ${from}; export const __esModule = true;`;
    target.exports = runNow(marked, `${FACADE}required/${url}`, () => filename);
  } else {
    target.exports = exports;
  }
}

module.exports = { initializeImportMeta, load, requireModule, resolve, setMainUrl };
