// How an inspected primitive, key, function, error or class is written.
"use strict";

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\" };

function quote(text) {
  const isFree = (mark) => !text.includes(mark) && (mark !== "`" || !text.includes("${"));
  const mark = ["'", '"', "`"].find(isFree) ?? "'";
  // eslint-disable-next-line no-control-regex
  const escaped = text.replace(/[\0-\x1f\x7f-\x9f\\'\ud800-\udfff]/gu, (unit) => {
    if (unit === "'") return mark === "'" ? "\\'" : unit;
    const hex = unit.charCodeAt(0).toString(16);
    return ESCAPES[unit] ?? (hex.length > 2 ? "\\u" + hex : "\\x" + hex.toUpperCase().padStart(2, "0"));
  });
  return mark + escaped + mark;
}

function showString(text, indent, { maxStringLength, breakLength, stylize }) {
  const hidden = text.length - (maxStringLength ?? Infinity);
  const shown = text.slice(0, maxStringLength ?? Infinity);
  const isLong = shown.length > 16 && shown.length > breakLength - indent - 4;
  const lines = isLong ? shown.match(/[^\n]*\n|[^\n]+/g) : [shown];
  const rest = hidden > 0 ? `... ${plural(hidden, "more character")}` : "";
  return lines.map((line) => stylize(quote(line), "string")).join(" +\n" + " ".repeat(indent + 2)) + rest;
}

function showPrimitive(value, indent, options) {
  if (typeof value === "string") return showString(value, indent, options);
  let text = Object.is(value, -0) ? "-0" : String(value);
  if (options.numericSeparator && typeof value !== "symbol") text = text.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, "_"));
  return options.stylize(typeof value === "bigint" ? text + "n" : text, value === null ? "null" : typeof value);
}

function showKey(key, { stylize }) {
  if (typeof key === "symbol") return stylize(String(key), "symbol");
  if (key === "__proto__") return "['__proto__']";
  return /^[A-Za-z_]\w*$/.test(key) ? key : stylize(quote(key), "string");
}

// Null if there is no constructor to name.
function classNameOf(object) {
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const { get, value } = Object.getOwnPropertyDescriptor(holder, "constructor") ?? {};
    // No getter is run, but for the one that stands for `Module` until it is loaded.
    const constructor = get && holder === require("internal/modules/seed").prototype ? holder.constructor : value;
    if (typeof constructor !== "function" || constructor.name === "") continue;
    if (Object.prototype.isPrototypeOf.call(constructor.prototype ?? {}, object)) {
      return String(constructor.name);
    }
  }
  return null;
}

// Such as "Map(2)", "Foo [tag]" or "[Object: null prototype]".
function titleOf(object, fallback, size = "") {
  const name = classNameOf(object);
  const tag = object[Symbol.toStringTag];
  const title = name === null ? `[${fallback}${size}: null prototype]` : name + size;
  const showsTag = typeof tag === "string" && tag !== "" && tag !== (name ?? fallback) &&
    !Object.prototype.propertyIsEnumerable.call(object, Symbol.toStringTag);
  return showsTag ? `${title} [${tag}]` : title;
}

function functionText(func) {
  if (/^class[\s{]/.test(classNameOf.toString.call(func))) {
    const parent = Object.getPrototypeOf(func)?.name;
    const name = (Object.hasOwn(func, "name") && func.name) || "(anonymous)";
    return `[class ${name}${parent ? " extends " + parent : ""}]`;
  }
  const kind = func[Symbol.toStringTag] ?? "Function";
  return `[${String(kind)}${func.name ? ": " + String(func.name) : " (anonymous)"}]`;
}

function errorText(error, indent) {
  let text = error.stack ? String(error.stack) : Error.prototype.toString.call(error);
  // A subclass that sets no name of its own still shows as what it is.
  const className = classNameOf(error);
  const name = String(error.name);
  if (className && name.endsWith("Error") && text.startsWith(name) && !name.includes(className)) {
    text = (className.includes(name) ? className : `${className} [${name}]`) + text.slice(name.length);
  }
  if (!text.includes("\n    at ")) text = `[${text}]`;
  return text.replaceAll("\n", "\n" + " ".repeat(indent));
}

module.exports = { classNameOf, errorText, functionText, plural, showKey, showPrimitive, titleOf };
