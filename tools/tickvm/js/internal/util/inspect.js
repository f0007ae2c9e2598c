// util.inspect
"use strict";

const { kindOf, peekIterator, peekPromise, skipProxies } = binding("types");
const { enclose, toGrid } = require("internal/util/layout");
const { classNameOf, errorText, functionText, plural, showKey, showPrimitive, titleOf } = require("internal/util/names");

const WRAPPERS = { Number, String, Boolean, Symbol, BigInt };
const isObject = (value) => Object(value) === value;
const isIndex = (key) => typeof key === "string" && /^(0|[1-9]\d{0,9})$/.test(key);

class Printer {
  indent = 0;
  latestDepth = 0;
  // The objects being shown, outermost first, and the numbers of those that a cycle leads back to.
  path = [];
  references = new Map();

  constructor(options) {
    this.options = options;
    this.maxDepth = options.depth ?? Infinity;
    this.maxItems = options.maxArrayLength ?? Infinity;
  }

  show(given) {
    if (!isObject(given)) return showPrimitive(given, this.indent, this.options);
    const value = skipProxies(given);
    if (value === null) return "<Revoked Proxy>";
    const custom = this.options.customInspect && value[inspect.custom];
    if (typeof custom === "function" && custom !== inspect && value.constructor?.prototype !== value) {
      const result = custom.call(given, this.maxDepth - this.path.length, { ...this.options }, inspect);
      if (result !== given) return isObject(result) ? this.show(result) : String(result).replaceAll("\n", "\n" + " ".repeat(this.indent));
    }
    if (!this.path.includes(value)) return value === given ? this.showObject(value) : `Proxy(${this.showObject(value)})`;
    if (!this.references.has(value)) this.references.set(value, this.references.size + 1);
    return this.options.stylize(`[Circular *${this.references.get(value)}]`, "special");
  }

  showInside(value) {
    this.indent += 2;
    const text = this.show(value);
    this.indent -= 2;
    return text;
  }

  showSlot(object, key) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(object, key) ?? { value: object[key] };
    if (!get && !set) return this.showInside(value);
    const label = get && set ? "Getter/Setter" : get ? "Getter" : "Setter";
    return get && this.options.getters ? `[${label}: ${this.showInside(get.call(object))}]` : this.options.stylize(`[${label}]`, "special");
  }

  showElements(array) {
    const items = [];
    let indexes;
    let next = 0;
    while (next < array.length && items.length < this.maxItems) {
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

  showEntries(entries, showEntry) {
    const items = entries.slice(0, this.maxItems).map(showEntry);
    if (this.options.sorted) items.sort();
    return entries.length > items.length ? [...items, `... ${plural(entries.length - items.length, "more item")}`] : items;
  }

  // How to show `object`: as a `text` that stands for it, or as a `title` and `items` in brackets.
  // `hiddenKeys` are shown although they are not enumerable, and `omits` picks keys to leave out.
  /** @returns {any} */
  describe(object) {
    const kind = kindOf(object);
    const elements = { isList: true, omits: isIndex, items: () => this.showElements(object) };
    if (Array.isArray(object)) {
      const title = titleOf(object, "Array", `(${object.length})`);
      return { ...elements, title: title === `Array(${object.length})` ? "" : title };
    }
    if (kind === "TypedArray") {
      return { ...elements, title: titleOf(object, kind, `(${object.length})`) };
    }
    if (kind === "Arguments") return { title: "[Arguments]" };
    if (typeof object === "function") return { text: this.options.stylize(functionText(object), "special") };
    if (kind === "Error" || object instanceof Error) {
      const text = errorText(object, this.indent);
      const omits = (key) => ["name", "message", "stack"].includes(key) && text.includes(object[key]);
      return { text, omits, hiddenKeys: ["cause", "errors"].filter((key) => Object.hasOwn(object, key)) };
    }
    const title = titleOf(object, kind === "Module" ? kind : "Object");
    if (title === "Object") return { title: "" };
    return this.describeBuiltIn(object, kind, title);
  }

  describeBuiltIn(object, kind, title) {
    const { stylize } = this.options;
    const titled = (text, style) => ({ text: stylize(title === kind ? text : `${title} ${text}`, style) });
    switch (kind) {
      case "Map":
      case "Set": {
        const entries = [...(kind === "Map" ? Map : Set).prototype.entries.call(object)];
        const showEntry = ([key, value]) => this.showInside(key) + (kind === "Map" ? ` => ${this.showInside(value)}` : "");
        return { title: titleOf(object, kind, `(${entries.length})`), size: entries.length, items: () => this.showEntries(entries, showEntry) };
      }
      case "Map Iterator":
      case "Set Iterator": {
        const { givesEntries, values } = peekIterator(object);
        const rest = givesEntries ? values.flatMap((key, i) => (i % 2 ? [] : [[key, values[i + 1]]])) : values;
        const name = givesEntries ? kind.replace("Iterator", "Entries") : kind;
        return { title: `[${name}]`, items: () => this.showEntries(rest, (value) => this.showInside(value)) };
      }
      case "Date":
        return titled(Number.isNaN(Date.prototype.getTime.call(object)) ? "Invalid Date" : Date.prototype.toISOString.call(object), "date");
      case "RegExp":
        return titled(RegExp.prototype.toString.call(object), "regexp");
      case "WeakMap":
      case "WeakSet":
        return { title, items: () => [stylize("<items unknown>", "special")] };
      case "WeakRef":
        return { title, items: () => [this.showInside(object.deref())] };
      case "ArrayBuffer": {
        const bytes = new Uint8Array(object.byteLength > 0 ? object : 0);
        const words = Array.from(bytes.subarray(0, this.maxItems), (byte) => byte.toString(16).padStart(2, "0"));
        if (bytes.length > words.length) words.push(`... ${plural(bytes.length - words.length, "more byte")}`);
        return { title, items: () => [object.detached ? "(detached)" : `[Uint8Contents]: <${words.join(" ")}>`], hiddenKeys: ["byteLength"] };
      }
      case "DataView":
        return { title, hiddenKeys: ["byteLength", "byteOffset", "buffer"] };
      case "Promise": {
        const { isPending, isRejected, result } = peekPromise(object);
        return { title, items: () => [isPending ? "<pending>" : (isRejected ? "<rejected> " : "") + this.showInside(result)] };
      }
    }
    const wrapper = WRAPPERS[kind];
    if (wrapper === undefined) return { title };
    const text = `[${kind}: ${inspect(wrapper.prototype.valueOf.call(object))}]`;
    return { text: stylize(text, kind.toLowerCase()), omits: (key) => kind === "String" && isIndex(key) };
  }

  showObject(object) {
    const { text, title, isList, size, items: showItems, omits, hiddenKeys = [] } = this.describe(object);
    const isEnumerable = (key) => Object.prototype.propertyIsEnumerable.call(object, key);
    // Listing a huge array's keys would take far longer than showing its first elements.
    const ownKeys = isList && object.length > 10000 ? [] : Reflect.ownKeys(object);
    const keys = ownKeys.filter((key) => !omits?.(key) && (this.options.showHidden || isEnumerable(key)));
    keys.push(...hiddenKeys.filter((key) => !keys.includes(key)));

    const [open, close] = isList ? "[]" : "{}";
    const head = text ?? title;
    const start = head === "" ? open : `${head} ${open}`;
    if (keys.length === 0 && (!showItems || (isList ? object.length : size) === 0)) {
      return text ?? start + close;
    }
    if (this.path.length > this.maxDepth) {
      const name = titleOf(object, isList ? "Array" : "Object");
      return this.options.stylize(classNameOf(object) === null ? name : `[${name}]`, "special");
    }

    this.latestDepth = this.path.length;
    this.path.push(object);
    const items = showItems?.() ?? [];
    const properties = [];
    for (const key of keys) {
      properties.push(`${isEnumerable(key) ? showKey(key, this.options) : `[${String(key)}]`}: ${this.showSlot(object, key)}`);
    }
    this.path.pop();
    const { sorted, compact } = this.options;
    if (sorted) properties.sort(sorted === true ? undefined : sorted);
    for (const property of properties) items.push(property);

    let rows = items;
    if (isList && compact >= 1 && compact !== true && items.length > 6) {
      const isNumeric = items.every((_, i) => ["number", "bigint"].includes(typeof object[i]));
      rows = toGrid(items, items.length > this.maxItems, isNumeric, this.indent, this.options);
    }
    const reference = this.references.has(object) ? this.options.stylize(`<ref *${this.references.get(object)}>`, "special") + " " : "";
    const mayShareLine = rows.length === items.length && this.latestDepth - this.path.length < (compact === true ? Infinity : compact);
    return enclose(reference + start, rows, close, this.indent, mayShareLine, this.options);
  }
}

function paint(text, style) {
  const codes = inspect.colors[inspect.styles[style]];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

function inspect(value, given, depth, colors) {
  const options = { ...inspect.defaultOptions, ...(typeof given === "boolean" ? { showHidden: given } : given) };
  if (depth !== undefined) options.depth = depth;
  options.stylize = colors ?? options.colors ? paint : (text) => text;
  return new Printer(options).show(value);
}

inspect.custom = Symbol.for("nodejs.util.inspect.custom");
inspect.defaultOptions = {
  showHidden: false, depth: 2, colors: false, customInspect: true, showProxy: false, maxArrayLength: 100,
  maxStringLength: 10000, breakLength: 80, compact: 3, sorted: false, getters: false, numericSeparator: false,
};
inspect.styles = {
  special: "cyan", number: "yellow", bigint: "yellow", boolean: "yellow", undefined: "grey", null: "bold",
  string: "green", symbol: "green", date: "magenta", regexp: "red", module: "underline",
};
inspect.colors = {
  reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27],
  hidden: [8, 28], strikethrough: [9, 29], overlined: [53, 55], gray: [90, 39], grey: [90, 39], bgGray: [100, 49],
};
["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((name, i) => {
  const background = "bg" + name[0].toUpperCase() + name.slice(1);
  Object.assign(inspect.colors, {
    [name]: [30 + i, 39], [name + "Bright"]: [90 + i, 39], [background]: [40 + i, 49], [background + "Bright"]: [100 + i, 49],
  });
});

module.exports = { inspect };
