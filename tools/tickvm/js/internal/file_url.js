// Between paths and file: URLs.
"use strict";

const errors = () => require("internal/errors");
const parse = (text) => new (require("internal/web/url").URL)(text);

// By its shape, so that another implementation's URL counts and a legacy `Url` does not.
const isUrl = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

// Absolute, with nothing to escape and no "." or ".." or empty segment.
const PLAIN_PATH = /^(?:\/(?!\.\.?(?:\/|$))[\w.@+-]+)+$/;

function hrefOfPath(path) {
  if (PLAIN_PATH.test(path)) return "file://" + path;
  let absolute = require("path").resolve(path);
  if (path.endsWith("/") && absolute !== "/") absolute += "/";
  return "file://" + absolute.toWellFormed().replace(/[^\w!$&'()*+,./:;=@-]+/g, (text) =>
    encodeURIComponent(text).replaceAll("~", "%7E"));
}

function pathToFileURL(path) {
  return parse(hrefOfPath(require("internal/validate").checkString(path, "path")));
}

function fileURLToPath(given) {
  if (typeof given === "string" && given.startsWith("file://") && PLAIN_PATH.test(given.slice(7))) return given.slice(7);
  const url = typeof given === "string" ? parse(given) : given;
  if (!isUrl(url)) throw errors().invalidType("path", "of type string or an instance of URL", given);
  const fail = (code, message) => errors().codedError(TypeError, code, message);
  if (url.protocol !== "file:") throw fail("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (url.hostname !== "") throw fail("ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname)) throw fail("ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  return decodeURIComponent(url.pathname);
}

module.exports = { fileURLToPath, hrefOfPath, isUrl, pathToFileURL };
