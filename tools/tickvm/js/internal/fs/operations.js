// Each operation of node:fs, done at once. The other two forms are made from these.
"use strict";

const native = binding("fs");
const { LATIN1, encodingOf } = require("internal/buffer/encodings");
const { check, toDescriptor, toFlags, toMode, toOptions, toPath, toSeconds } = require("internal/fs/arguments");
const constants = require("internal/fs/constants");
const { Dirent, fields, latestStats } = require("internal/fs/stats");
const { checkInteger, checkStringOrView, checkView } = require("internal/validate");
const toBuffer = (value, encoding) => require("buffer").Buffer.from(value, encoding);
const join = (...parts) => require("path").join(...parts.map(String));

const [ENOENT, EEXIST, ENOTDIR] = [-2, -17, -20];
const toPosition = (position) => Number(position ?? -1);

// Names cross the binding as text. Latin-1 keeps their bytes for a Buffer.
const nameEncoding = ({ encoding }) => (encoding === "buffer" ? LATIN1 : encodingOf(encoding ?? undefined));
const toName = (text, { encoding }) => (encoding === "buffer" ? toBuffer(text, "latin1") : text);

function naming(call, syscall, suffix = "") {
  return (given, givenOptions) => {
    const [path, options] = [toPath(given), toOptions(givenOptions)];
    return toName(check(call(path, nameEncoding(options)), syscall, path + suffix), options);
  };
}

function open(given, flags, mode) {
  const path = toPath(given);
  return check(native.open(path, toFlags(flags ?? "r"), toMode(mode ?? 0o666)), "open", path);
}

function withFile(file, flags, mode, use) {
  if (typeof file === "number") return use(toDescriptor(file));
  const fd = open(file, flags, mode);
  try {
    return use(fd);
  } finally {
    check(native.close(fd), "close");
  }
}

function statWith(syscall, followsLinks) {
  return (given, options) => {
    const path = toPath(given);
    const result = native.stat(path, followsLinks, fields);
    if ((result === ENOENT || result === ENOTDIR) && options?.throwIfNoEntry === false) return undefined;
    check(result, syscall, path);
    return latestStats(options);
  };
}
const stat = statWith("stat", true);
const lstat = statWith("lstat", false);

function writeFile(file, data, given, flag = "w") {
  const options = toOptions(given);
  let contents = checkStringOrView(data, "data");
  if (typeof contents === "string" && encodingOf(options.encoding || undefined) !== 0) contents = toBuffer(contents, options.encoding);
  withFile(file, options.flag || flag, options.mode, (fd) => {
    check(native.writeAll(fd, contents), "write");
    if (options.flush) check(native.sync(fd, false), "fsync");
  });
}

// Gives the first directory that it had to make.
function makeDirectories(path, mode) {
  const result = native.mkdir(path, mode);
  const parent = require("path").dirname(path);
  if (result === ENOENT && parent !== path) {
    const first = makeDirectories(parent, mode);
    const retried = native.mkdir(path, mode);
    if (retried !== EEXIST) check(retried, "mkdir", path);
    return first ?? path;
  }
  if (result === EEXIST && stat(path).isDirectory()) return undefined;
  check(result, "mkdir", path);
  return path;
}

function readdir(given, givenOptions) {
  const [root, options] = [toPath(given), toOptions(givenOptions)];
  if (!options.withFileTypes && !options.recursive && options.encoding !== "buffer") {
    return check(native.list(root, nameEncoding(options), false), "scandir", root);
  }
  const found = [];
  const directories = [[root, ""]];
  for (const [directory, prefix] of directories) {
    const list = check(native.list(directory, nameEncoding(options), true), "scandir", directory);
    for (let i = 0; i < list.length; i += 2) {
      // Some file systems do not say what an entry is.
      /** @type {any} */
      const entry = new Dirent(toName(list[i], options), list[i + 1] || lstat(join(directory, list[i])).mode >> 12, directory);
      found.push(options.withFileTypes ? entry : toName(prefix + list[i], options));
      if (options.recursive && entry.isDirectory()) directories.push([join(directory, list[i]), `${prefix}${list[i]}/`]);
    }
  }
  return found;
}

const refuse = (code, message) => require("internal/errors").plainError(Error, code, message);

function rm(given, { force = false, recursive = false } = {}) {
  const path = toPath(given);
  const stats = lstat(path, { throwIfNoEntry: !force });
  if (stats?.isDirectory()) {
    if (!recursive) throw refuse("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}`);
    for (const name of readdir(path, "buffer")) rm(require("buffer").Buffer.concat([toBuffer(path), toBuffer("/"), name]), { force, recursive });
    check(native.rmdir(path), "rmdir", path);
  } else if (stats) {
    check(native.unlink(path), "unlink", path);
  }
}

function copyFile(source, target, mode) {
  const [from, to] = [toPath(source, "src"), toPath(target, "dest")];
  const { O_CREAT, O_EXCL, O_WRONLY, COPYFILE_EXCL } = constants;
  const checked = (result) => check(result, "copyfile", from, to);
  const opened = [];
  try {
    opened.push(checked(native.open(from, 0, 0)));
    const original = operations.fstat(opened[0]);
    if (original.isDirectory()) checked(native.read(opened[0], fields, 0, 1, -1));
    opened.push(checked(native.open(to, O_WRONLY | O_CREAT | (mode & COPYFILE_EXCL ? O_EXCL : 0), original.mode)));
    const copy = operations.fstat(opened[1]);
    if (copy.dev === original.dev && copy.ino === original.ino) return;
    checked(native.truncate(opened[1], 0));
    checked(native.chmod(opened[1], original.mode));
    const block = new Uint8Array(Math.min(original.size + 4096, 1 << 20));
    for (let size; (size = checked(native.read(opened[0], block, 0, block.length, -1))) > 0; ) checked(native.writeAll(opened[1], block.subarray(0, size)));
  } finally {
    for (const fd of opened) native.close(fd);
  }
}

// The range is given as three arguments, or as an object of them.
function transfer(syscall, fd, view, offset, length, position) {
  const bytes = checkView(view, "buffer");
  if (typeof offset === "object") ({ offset, length, position } = offset ?? { length, position });
  const start = checkInteger(offset ?? 0, "offset", 0, bytes.length);
  const size = length ?? bytes.length - start;
  if (size < 0 || start + size > bytes.length) throw require("internal/errors").outOfRange("length", size < 0 ? ">= 0" : `<= ${bytes.length - start}`, size);
  return check(native[syscall](toDescriptor(fd), bytes, start, size, toPosition(position)), syscall);
}

const onPath = (syscall, call) => (given, ...rest) => void check(call(toPath(given), ...rest), syscall, toPath(given));
const onPaths = (syscall) => (from, to) => void check(native[syscall](toPath(from), toPath(to)), syscall, toPath(from), toPath(to));
const onDescriptor = (syscall, call) => (fd, ...rest) => void check(call(toDescriptor(fd), ...rest), syscall);
const chmod = (file, mode) => native.chmod(file, toMode(mode));
const chown = (followsLinks) => (file, uid, gid) => native.chown(file, followsLinks, checkInteger(uid, "uid"), checkInteger(gid, "gid"));
const utimes = (followsLinks) => (file, accessed, modified) => native.utimes(file, followsLinks, toSeconds(accessed), toSeconds(modified));

const operations = {
  open, stat, lstat, readdir, rm, copyFile,
  writeFile: (file, data, options) => writeFile(file, data, options),
  appendFile: (file, data, options) => writeFile(file, data, options, "a"),
  readFile(file, given) {
    const { encoding, flag } = toOptions(given);
    const contents = withFile(file, flag ?? 0, undefined, (fd) => check(native.readRest(fd, encoding ? encodingOf(encoding) : undefined), "read"));
    return encoding ? contents : toBuffer(contents.buffer);
  },
  read: (fd, buffer, offset, length, position) => transfer("read", fd, buffer, offset, length, position),
  write: (fd, data, offset, length, position) => typeof checkStringOrView(data, "buffer") === "string"
    ? transfer("write", fd, toBuffer(data, length), 0, undefined, offset)
    : transfer("write", fd, data, offset, length, position),
  writev: (fd, views, position) => operations.write(fd, require("buffer").Buffer.concat(views), { position }),
  fstat(fd, options) {
    check(native.stat(toDescriptor(fd), true, fields), "fstat");
    return latestStats(options);
  },
  statfs: (path) => check(native.statfs(toPath(path)), "statfs", path),
  mkdir(given, options) {
    const mode = toMode((typeof options === "object" ? options?.mode : options) ?? 0o777);
    return options?.recursive ? makeDirectories(String(toPath(given)), mode) : onPath("mkdir", native.mkdir)(given, mode);
  },
  truncate: (path, size) => withFile(path, "r+", undefined, (fd) => operations.ftruncate(fd, size)),
  ftruncate: onDescriptor("ftruncate", (fd, size = 0) => native.truncate(fd, Math.max(checkInteger(size, "len"), 0))),
  mkdtemp: naming(native.mkdtemp, "mkdtemp", "XXXXXX"), readlink: naming(native.readlink, "readlink"), realpath: naming(native.realpath, "lstat"),
  access: onPath("access", native.access), rmdir: onPath("rmdir", native.rmdir), unlink: onPath("unlink", native.unlink),
  rename: onPaths("rename"), link: onPaths("link"), symlink: onPaths("symlink"),
  close: onDescriptor("close", native.close), fsync: onDescriptor("fsync", native.sync),
  fdatasync: onDescriptor("fdatasync", (fd) => native.sync(fd, true)),
  chmod: onPath("chmod", chmod), fchmod: onDescriptor("fchmod", chmod),
  chown: onPath("chown", chown(true)), lchown: onPath("lchown", chown(false)), fchown: onDescriptor("fchown", chown(true)),
  utimes: onPath("utime", utimes(true)), lutimes: onPath("lutime", utimes(false)), futimes: onDescriptor("futime", utimes(true)),
  cp: (source, target, options) => require("internal/fs/trees").copyTree(String(toPath(source)), String(toPath(target)), options ?? {}),
  opendir: (path, options) => new (require("internal/fs/trees").Dir)(path, readdir(path, { ...toOptions(options), withFileTypes: true })),
};

module.exports = operations;
