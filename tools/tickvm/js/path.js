// node:path. Its two flavours differ in what separates names, and in what a root looks like.
"use strict";

const { checkObject, checkString } = require("internal/validate");

// `rootOf` gives the text before a path's first name, and `slashed` writes separators as "/".
function makeFlavour(sep, delimiter, rootOf, slashed) {
  const isAbsolute = (path) => slashed(rootOf(checkString(path, "path"))).endsWith("/") || slashed(path).startsWith("//");
  const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

  function namesOf(path) {
    const names = [];
    const isRooted = isAbsolute(path);
    for (const name of slashed(path).slice(rootOf(path).length).split("/")) {
      if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
      else if (name !== "" && name !== "." && !(name === ".." && isRooted)) names.push(name);
    }
    return names;
  }

  function tidy(path, keepsSlash) {
    if (sep === "/" && path !== "" && !UNTIDY.test(path) && (keepsSlash || !path.endsWith("/"))) return path;
    const root = slashed(rootOf(path)).replaceAll("/", sep);
    const rest = namesOf(path).join(sep) || (isAbsolute(path) ? "" : ".");
    return root + rest + (keepsSlash && rest && slashed(path).endsWith("/") ? sep : "");
  }

  function resolve(...paths) {
    let path = "";
    for (let i = paths.length - 1; i >= -1 && !isAbsolute(path); i--) {
      const part = i < 0 ? require("process").cwd() : checkString(paths[i], `paths[${i}]`);
      if (part !== "") path = path === "" ? part : `${part}/${path}`;
    }
    return tidy(path, false);
  }

  function relative(from, to) {
    const [start, end] = [resolve(checkString(from, "from")), resolve(checkString(to, "to"))];
    const same = (a, b) => (sep === "/" ? a === b : a.toLowerCase() === b?.toLowerCase());
    if (!same(rootOf(start), rootOf(end))) return end;
    const [up, down] = [namesOf(start), namesOf(end)];
    let shared = 0;
    while (shared < up.length && same(up[shared], down[shared])) shared++;
    return [...up.slice(shared).fill(".."), ...down.slice(shared)].join(sep);
  }

  function parse(path) {
    const root = rootOf(checkString(path, "path"));
    const text = slashed(path);
    let end = text.length;
    while (end > root.length && text[end - 1] === "/") end--;
    const start = Math.max(text.lastIndexOf("/", end - 1) + 1, root.length);
    const base = path.slice(start, end);
    const dot = base === ".." ? 0 : base.lastIndexOf(".");
    const dir = start > root.length ? path.slice(0, start - 1) : root;
    return { root, dir, base, ext: dot > 0 ? base.slice(dot) : "", name: dot > 0 ? base.slice(0, dot) : base };
  }

  return {
    resolve, relative, parse, isAbsolute, sep, delimiter,
    normalize: (path) => tidy(checkString(path, "path"), true),
    join: (...paths) => tidy(paths.filter((path) => checkString(path, "path") !== "").join("/"), true),
    dirname: (path) => parse(path).dir || ".",
    extname: (path) => parse(path).ext,
    toNamespacedPath: (path) => path,
    basename(path, suffix) {
      const { base } = parse(path);
      const strips = suffix !== undefined && checkString(suffix, "suffix") && base.endsWith(suffix) && (base !== suffix || path === suffix);
      return strips ? base.slice(0, -suffix.length) : base;
    },
    format(parts) {
      const { root, dir, base, name, ext } = checkObject(parts, "pathObject");
      const last = base || (name || "") + (ext ? (ext[0] === "." ? "" : ".") + ext : "");
      return dir && dir !== root ? dir + sep + last : (root || "") + last;
    },
  };
}

const WINDOWS_ROOT = /^(?:[\\/]{2}[^\\/]+[\\/]+[^\\/]+|[a-z]:)?[\\/]?/i;
const posix = makeFlavour("/", ":", (path) => (path[0] === "/" ? "/" : ""), (path) => path);
const win32 = makeFlavour("\\", ";", (path) => WINDOWS_ROOT.exec(path)[0], (path) => path.replaceAll("\\", "/"));
Object.assign(win32, { posix, win32 });

module.exports = Object.assign(posix, { posix, win32 });
