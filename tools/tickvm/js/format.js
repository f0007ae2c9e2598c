// Turns the arguments of the console's methods into the text that Node would print. This is a
// HostScript, with the helpers `peekPromise` and `skipProxies`.
"use strict";

const LINE_WIDTH = 80;
const MAX_ITEMS = 100;
const MAX_LEVELS_ON_A_LINE = 3;
const MAX_STRING_LENGTH = 10000;
const CUSTOM_INSPECT = Symbol.for("nodejs.util.inspect.custom");

const ownDescriptor = Object.getOwnPropertyDescriptor;
const getterOf = (holder, key) => ownDescriptor(holder, key).get;
const isObject = (value) => Object(value) === value;
const isIndex = (key) => typeof key === "string" && /^(0|[1-9]\d{0,9})$/.test(key);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Whether `method`, which checks its receiver, takes `value`.
function accepts(method, value) {
  try {
    method.call(value);
    return true;
  } catch {
    return false;
  }
}

const typedArrayName = getterOf(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag);

// Primitives

const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\" };

function quote(text) {
  const isFree = (mark) => !text.includes(mark) && (mark !== "`" || !text.includes("${"));
  const mark = ["'", '"', "`"].find(isFree) ?? "'";
  const escaped = text.replace(/[\0-\x1f\x7f-\x9f\\'\ud800-\udfff]/gu, (unit) => {
    if (unit === "'") return mark === "'" ? "\\'" : unit;
    const hex = unit.charCodeAt(0).toString(16);
    return ESCAPES[unit] ?? (hex.length > 2 ? "\\u" + hex : "\\x" + hex.toUpperCase().padStart(2, "0"));
  });
  return mark + escaped + mark;
}

function showString(text, indent) {
  const hidden = text.length - MAX_STRING_LENGTH;
  const shown = text.slice(0, MAX_STRING_LENGTH);
  const isLong = shown.length > 16 && shown.length > LINE_WIDTH - indent - 4;
  const lines = isLong ? shown.match(/[^\n]*\n|[^\n]+/g) : [shown];
  const rest = hidden > 0 ? `... ${plural(hidden, "more character")}` : "";
  return lines.map(quote).join(" +\n" + " ".repeat(indent + 2)) + rest;
}

function showPrimitive(value, indent = 0) {
  if (typeof value === "string") return showString(value, indent);
  if (typeof value === "bigint") return value + "n";
  return Object.is(value, -0) ? "-0" : String(value);
}

function showKey(key) {
  if (typeof key === "symbol") return `[${String(key)}]`;
  if (key === "__proto__") return "['__proto__']";
  return /^[A-Za-z_]\w*$/.test(key) ? key : quote(key);
}

// Layout

// In the columns of a terminal.
function widthOf(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide = /[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/u;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "")].reduce((sum, letter) => sum + (wide.test(letter) ? 2 : 1), 0);
}

// Sets many short items out as a grid that looks roughly square. Returns its rows.
function toGrid(items, hasTail, alignRight, indent) {
  const cells = hasTail ? items.slice(0, -1) : items;
  const total = cells.reduce((sum, cell) => sum + widthOf(cell) + 2, 0);
  const widest = cells.reduce((most, cell) => Math.max(most, widthOf(cell) + 2), 0);
  if (widest * 3 + indent >= LINE_WIDTH || (total / widest <= 5 && widest > 8)) return items;
  const typical = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
  const square = Math.round(Math.sqrt(2.5 * typical * cells.length) / typical);
  const columns = Math.min(square, Math.floor((LINE_WIDTH - indent) / widest), 12);
  if (columns <= 1) return items;

  const widths = new Array(columns).fill(0);
  cells.forEach((cell, i) => (widths[i % columns] = Math.max(widths[i % columns], widthOf(cell))));
  const rows = [];
  for (let start = 0; start < cells.length; start += columns) {
    const row = cells.slice(start, start + columns).map((cell, i, { length }) => {
      const padding = " ".repeat(widths[i] - widthOf(cell));
      if (i === length - 1) return alignRight ? padding + cell : cell;
      return alignRight ? `${padding}${cell}, ` : `${cell}, ${padding}`;
    });
    rows.push(row.join(""));
  }
  return hasTail ? [...rows, items.at(-1)] : rows;
}

function enclose(open, items, close, indent, mayShareLine) {
  const width = items.reduce((sum, item) => sum + item.length + 2, indent + open.length + 10);
  if (mayShareLine && width <= LINE_WIDTH && ![open, ...items].some((text) => text.includes("\n"))) {
    return `${open} ${items.join(", ")} ${close}`;
  }
  const margin = "\n" + " ".repeat(indent);
  return `${open}${margin}  ${items.join(`,${margin}  `)}${margin}${close}`;
}

// Objects

// Null if there is no constructor to name.
function classNameOf(object) {
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const constructor = ownDescriptor(holder, "constructor")?.value;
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

class Printer {
  indent = 0;
  latestDepth = 0;
  // The objects being shown, outermost first, and the numbers of those that a cycle leads back to.
  path = [];
  references = new Map();

  constructor(maxDepth) {
    this.maxDepth = maxDepth;
  }

  show(given) {
    if (!isObject(given)) return showPrimitive(given, this.indent);
    const value = skipProxies(given);
    if (value === null) return "<Revoked Proxy>";
    const custom = value[CUSTOM_INSPECT];
    if (typeof custom === "function" && value.constructor?.prototype !== value) {
      const options = { stylize: (text) => text };
      const result = custom.call(given, this.maxDepth - this.path.length, options, inspect);
      if (result !== given) return isObject(result) ? this.show(result) : String(result);
    }
    if (!this.path.includes(value)) return this.showObject(value);
    if (!this.references.has(value)) this.references.set(value, this.references.size + 1);
    return `[Circular *${this.references.get(value)}]`;
  }

  showInside(value) {
    this.indent += 2;
    const text = this.show(value);
    this.indent -= 2;
    return text;
  }

  showSlot(object, key) {
    const { value, get, set } = ownDescriptor(object, key) ?? { value: object[key] };
    if (get || set) return get && set ? "[Getter/Setter]" : get ? "[Getter]" : "[Setter]";
    return this.showInside(value);
  }

  showElements(array) {
    const items = [];
    let indexes;
    let next = 0;
    while (next < array.length && items.length < MAX_ITEMS) {
      if (Object.hasOwn(array, next)) {
        items.push(this.showSlot(array, next++));
        continue;
      }
      indexes ??= Object.keys(array).filter(isIndex).map(Number);
      const end = indexes.find((index) => index > next) ?? array.length;
      items.push(`<${plural(end - next, "empty item")}>`);
      next = end;
    }
    if (next < array.length) items.push(`... ${plural(array.length - next, "more item")}`);
    return items;
  }

  showEntries(iterator, size, showEntry) {
    const items = [];
    for (const entry of iterator) {
      if (items.length === MAX_ITEMS) return [...items, `... ${plural(size - MAX_ITEMS, "more item")}`];
      items.push(showEntry(entry));
    }
    return items;
  }

  // How to show `object`: as a `text` that stands for it, or as a `title` and `items` in brackets.
  // `hiddenKeys` are shown although they are not enumerable, and `omits` picks keys to leave out.
  describe(object) {
    const kind = Object.prototype.toString.call(object).slice(8, -1);
    const elements = { isList: true, omits: isIndex, items: () => this.showElements(object) };
    if (Array.isArray(object)) {
      const title = titleOf(object, "Array", `(${object.length})`);
      return { ...elements, title: title === `Array(${object.length})` ? "" : title };
    }
    if (typedArrayName.call(object)) {
      return { ...elements, title: titleOf(object, kind, `(${object.length})`) };
    }
    if (kind === "Arguments") return { title: "[Arguments]" };
    if (typeof object === "function") return { text: functionText(object) };
    if (kind === "Error" || object instanceof Error) {
      const text = errorText(object, this.indent);
      const omits = (key) => ["name", "message", "stack"].includes(key) && text.includes(object[key]);
      return { text, omits, hiddenKeys: ["cause", "errors"].filter((key) => Object.hasOwn(object, key)) };
    }
    const title = titleOf(object, kind === "Module" ? kind : "Object");
    if (title === "Object") return { title: "" };
    return this.describeBuiltIn(object, title) ?? { title };
  }

  describeBuiltIn(object, title) {
    const is = (type, method) => object instanceof type && accepts(method, object);
    for (const type of [Map, Set]) {
      if (!is(type, type.prototype.has)) continue;
      const showEntry = ([key, value]) =>
        type === Set ? this.showInside(key) : `${this.showInside(key)} => ${this.showInside(value)}`;
      return {
        title: titleOf(object, type.name, `(${object.size})`),
        items: () => this.showEntries(type.prototype.entries.call(object), object.size, showEntry),
      };
    }
    for (const type of [Number, String, Boolean, Symbol, BigInt]) {
      if (!is(type, type.prototype.valueOf)) continue;
      const text = `[${type.name}: ${showPrimitive(type.prototype.valueOf.call(object))}]`;
      return { text, omits: (key) => type === String && isIndex(key) };
    }
    if (is(Date, Date.prototype.getTime)) {
      const text = Number.isNaN(object.getTime()) ? "Invalid Date" : object.toISOString();
      return { text: title === "Date" ? text : `${title} ${text}` };
    }
    if (is(RegExp, getterOf(RegExp.prototype, "source"))) {
      const text = RegExp.prototype.toString.call(object);
      return { text: title === "RegExp" ? text : `${title} ${text}` };
    }
    if (is(WeakMap, WeakMap.prototype.has) || is(WeakSet, WeakSet.prototype.has)) {
      return { title, items: () => ["<items unknown>"] };
    }
    if (is(WeakRef, WeakRef.prototype.deref)) {
      return { title, items: () => [this.showInside(object.deref())] };
    }
    if (is(ArrayBuffer, getterOf(ArrayBuffer.prototype, "byteLength"))) {
      const bytes = new Uint8Array(object, 0, Math.min(object.byteLength, MAX_ITEMS));
      const words = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"));
      if (object.byteLength > MAX_ITEMS) words.push(`... ${plural(object.byteLength - MAX_ITEMS, "more byte")}`);
      return { title, items: () => [`[Uint8Contents]: <${words.join(" ")}>`], hiddenKeys: ["byteLength"] };
    }
    if (is(DataView, getterOf(DataView.prototype, "buffer"))) {
      return { title, hiddenKeys: ["byteLength", "byteOffset", "buffer"] };
    }
    const promise = peekPromise(object);
    if (promise === undefined) return undefined;
    const [isPending, isRejected, result] = promise;
    const showResult = () => (isRejected ? "<rejected> " : "") + this.showInside(result);
    return { title, items: () => [isPending ? "<pending>" : showResult()] };
  }

  showObject(object) {
    const { text, title, isList, items: showItems, omits, hiddenKeys = [] } = this.describe(object);
    const isEnumerable = (key) => Object.prototype.propertyIsEnumerable.call(object, key);
    // Listing a huge array's keys would take far longer than showing its first elements.
    const ownKeys = isList && object.length > 10000 ? [] : Reflect.ownKeys(object);
    const keys = ownKeys.filter((key) => !omits?.(key) && isEnumerable(key));
    keys.push(...hiddenKeys.filter((key) => !keys.includes(key)));

    const [open, close] = isList ? "[]" : "{}";
    const head = text ?? title;
    const start = head === "" ? open : `${head} ${open}`;
    if (keys.length === 0 && (!showItems || (isList ? object.length : object.size) === 0)) {
      return text ?? start + close;
    }
    if (this.path.length > this.maxDepth) {
      const name = titleOf(object, isList ? "Array" : "Object");
      return classNameOf(object) === null ? name : `[${name}]`;
    }

    this.latestDepth = this.path.length;
    this.path.push(object);
    const items = showItems?.() ?? [];
    for (const key of keys) {
      items.push(`${isEnumerable(key) ? showKey(key) : `[${key}]`}: ${this.showSlot(object, key)}`);
    }
    this.path.pop();

    let rows = items;
    if (isList && items.length > 6) {
      const isNumeric = items.every((_, i) => ["number", "bigint"].includes(typeof object[i]));
      rows = toGrid(items, items.length > MAX_ITEMS, isNumeric, this.indent);
    }
    const reference = this.references.has(object) ? `<ref *${this.references.get(object)}> ` : "";
    const mayShareLine = rows.length === items.length && this.latestDepth - this.path.length < MAX_LEVELS_ON_A_LINE;
    return enclose(reference + start, rows, close, this.indent, mayShareLine);
  }
}

function inspect(value, { depth = 2 } = {}) {
  return new Printer(depth ?? Infinity).show(value);
}

// Format specifiers

function hasOwnToString(object) {
  const method = object[Symbol.toPrimitive] ?? object.toString;
  return typeof method === "function" && !classNameOf.toString.call(method).includes("[native code]");
}

const numeric = (convert) => (value) =>
  showPrimitive(typeof value === "bigint" ? value : typeof value === "symbol" ? NaN : convert(value));

const SPECIFIERS = {
  s(value) {
    if (typeof value === "object" && value !== null && !hasOwnToString(value)) {
      return inspect(value, { depth: 0 });
    }
    return typeof value === "string" || isObject(value) ? String(value) : showPrimitive(value);
  },
  d: numeric(Number),
  i: numeric(Number.parseInt),
  f: numeric(Number.parseFloat),
  j(value) {
    try {
      return JSON.stringify(value);
    } catch (error) {
      if (String(error).includes("circular structure")) return "[Circular]";
      throw error;
    }
  },
  o: (value) => inspect(value, { depth: 4 }),
  O: inspect,
  c: () => "",
};

function format(...values) {
  if (typeof values[0] === "string" && values.length > 1) {
    const template = values.shift();
    const filled = template.replace(/%([sdifjoOc%])/g, (specifier, letter) => {
      if (letter === "%") return "%";
      return values.length > 0 ? SPECIFIERS[letter](values.shift()) : specifier;
    });
    values.unshift(filled);
  }
  return values.map((value) => (typeof value === "string" ? value : inspect(value))).join(" ");
}

// Tables

function showCell(value) {
  const isLarge = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: isLarge ? -1 : 0 }).replace(/\n\s*/g, " ");
}

// Gives a Map from each heading to its cells, with holes where a row has none.
function columnsOf(data, wantedKeys) {
  if (data instanceof Map || data instanceof Set) {
    const keys = data instanceof Map ? [["Key", Array.from(data.keys(), showCell)]] : [];
    const indexes = Array.from(data, (_, i) => String(i));
    return new Map([["(iteration index)", indexes], ...keys, ["Values", Array.from(data.values(), showCell)]]);
  }
  const columns = new Map([["(index)", Object.keys(data)], ...(wantedKeys ?? []).map((key) => [String(key), []])]);
  const primitives = [];
  Object.values(data).forEach((row, i) => {
    if (!isObject(row)) primitives[i] = showCell(row);
    for (const key of isObject(row) ? Object.keys(row) : []) {
      if (!wantedKeys && !columns.has(key)) columns.set(key, []);
      if (columns.has(key)) columns.get(key)[i] = showCell(row[key]);
    }
  });
  return primitives.length > 0 ? columns.set("Values", primitives) : columns;
}

function table(data, wantedKeys) {
  if (!isObject(data)) return format(data);
  const columns = Array.from(columnsOf(data, wantedKeys), ([heading, cells]) => [heading].concat(cells));
  const widths = columns.map((cells) => cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0));
  const rule = (left, middle, right) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const pad = (cell = "", width) => cell + " ".repeat(width - widthOf(cell));
  const [headings, ...rows] = columns[0].map(
    (_, row) => `│ ${columns.map((cells, i) => pad(cells[row], widths[i])).join(" │ ")} │`);
  return [rule(..."┌┬┐"), headings, rule(..."├┼┤"), ...rows, rule(..."└┴┘")].join("\n");
}

function trace(...values) {
  const holder = { name: "Trace", message: format(...values) };
  Error.captureStackTrace(holder, console.trace);
  return holder.stack;
}

return { format, inspect, table, trace };
