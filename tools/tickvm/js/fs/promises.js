// node:fs/promises
"use strict";

const operations = require("internal/fs/operations");
const { defineAbsent, defineDisposal } = require("internal/define");
const { post } = require("internal/loop");

// Runs `work` now, and settles on a later turn of the event loop.
const later = (work) => new Promise((resolve, reject) => {
  try {
    post(resolve.bind(undefined, work()));
  } catch (error) {
    post(() => reject(error));
  }
});

const fileOf = (file) => (file instanceof FileHandle ? file.fd : file);

class FileHandle {
  constructor(fd) {
    this.fd = fd;
  }

  close() {
    const { fd } = this;
    this.fd = -1;
    return later(() => (fd < 0 ? undefined : operations.close(fd)));
  }

  read(first, ...range) {
    const buffer = ArrayBuffer.isView(first) ? first : first?.buffer ?? require("buffer").Buffer.alloc(16384);
    return later(() => ({ bytesRead: operations.read(this.fd, buffer, ...(buffer === first ? range : [first])), buffer }));
  }

  write(buffer, ...range) {
    return later(() => ({ bytesWritten: operations.write(this.fd, buffer, ...range), buffer }));
  }

  createReadStream(options) {
    return require("fs").createReadStream(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return require("fs").createWriteStream(undefined, { ...options, fd: this });
  }

  readLines(options) {
    return require("readline").createInterface({ input: this.createReadStream(options) });
  }
}

for (const name of ["readFile", "writeFile", "appendFile", "stat", "truncate", "sync", "datasync", "chmod", "chown", "utimes"]) {
  FileHandle.prototype[name] = function (...args) {
    return later(() => operations[name.endsWith("File") ? name : "f" + name](this.fd, ...args));
  };
}
defineDisposal(FileHandle.prototype, "asyncDispose", FileHandle.prototype.close);

const promises = { constants: require("internal/fs/constants") };
for (const [name, operation] of Object.entries(operations)) {
  const takesDescriptor = name[0] === "f" || ["close", "read", "write", "writev"].includes(name);
  if (!takesDescriptor) promises[name] = (file, ...args) => later(() => operation(fileOf(file), ...args));
}
promises.open = (...args) => later(() => new FileHandle(operations.open(...args)));
promises.writeFile = async (file, data, options) => {
  const isWhole = typeof data === "string" || ArrayBuffer.isView(data) || !(data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);
  const contents = isWhole ? data : await require("stream/consumers").buffer(data);
  return later(() => operations.writeFile(fileOf(file), contents, options));
};

module.exports = defineAbsent(promises, "fs.promises", "glob watch lchmod");
