// TextEncoder and TextDecoder.
"use strict";

const bytes = binding("bytes");
const { UTF8 } = require("internal/buffer/encodings");
const { defineWebInterface } = require("internal/define");
const { checkView } = require("internal/validate");
const fail = (Type, code, message) => require("internal/errors").codedError(Type, code, message);

class TextEncoder {
  get encoding() {
    return "utf-8";
  }

  encode(given = "") {
    const text = `${given}`;
    const encoded = new Uint8Array(bytes.utf8Length(text));
    bytes.write(encoded, text, 0, encoded.length, UTF8);
    return encoded;
  }

  encodeInto(text, target) {
    const written = bytes.write(checkView(target, "dest"), text, 0, target.length, UTF8);
    return { read: bytes.read(target, 0, written, UTF8).length, written };
  }
}

// Each encoding's name, its labels, and ICU's name where that differs.
const ENCODINGS = [
  ["utf-8", /^(unicode-1-1-)?utf-?8$/],
  ["utf-16le", /^(utf-16(le)?|ucs-2|unicode)$/],
  ["utf-16be", /^utf-16be$/],
  ["windows-1252", /^((us-)?ascii|l(atin)?1|iso[-_]?8859-?1|(x-)?cp1252)$/],
  ["windows-1254", /^(l(atin)?5|iso[-_]?8859-?9)$/],
  ["windows-874", /^(windows-874|tis-620|iso-?8859-?11)$/],
  ["windows-$1", /^(?:windows-|x-cp|cp)(125[0-8])$/],
  ["iso-8859-$1", /^iso[-_]?8859-?([2-8]|1[03-5])$/],
  ["iso-8859-$1", /^l(?:atin)?([2-4])$/],
  ["koi8-r", /^koi8?([-_]r)?$/],
  ["koi8-u", /^koi8-r?u$/],
  ["ibm866", /^(ibm|cp)?866$/],
  ["macintosh", /^(mac(intosh)?|x-mac-roman)$/],
  ["gbk", /^((x-)?gbk|gb_?2312|chinese)$/, "gb18030"],
  ["gb18030", /^gb18030$/],
  ["big5", /^(cn-)?big5(-hkscs)?$/, "big5-hkscs"],
  ["euc-jp", /^(x-)?euc-jp$/],
  ["iso-2022-jp", /^iso-2022-jp$/],
  ["shift_jis", /^(shift[-_]jis|(x-)?sjis|ms932|ms_kanji|windows-31j)$/],
  ["euc-kr", /^(euc-kr|korean|windows-949|ks_c_5601-1987)$/, "windows-949"],
];

class TextDecoder {
  #encoding;
  #icuName;
  #fatal;
  #ignoreBOM;
  #converter;
  #isMidStream = false;
  #isAtStart = true;

  constructor(given = "utf-8", options = undefined) {
    const label = `${given}`.trim().toLowerCase();
    const [name, pattern, icuName] = /** @type {any[]} */ (ENCODINGS.find((entry) => label.match(entry[1])) ?? []);
    if (!name) throw fail(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${given}" encoding is not supported`);
    this.#encoding = label.replace(pattern, name);
    this.#icuName = icuName ?? this.#encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding() { return this.#encoding; }
  get fatal() { return this.#fatal; }
  get ignoreBOM() { return this.#ignoreBOM; }

  #convert(input, isLast) {
    if (this.#encoding === "utf-8" && isLast && !this.#isMidStream) {
      return this.#fatal && !bytes.isUtf8(input) ? undefined : bytes.read(input, 0, input.length, UTF8);
    }
    const native = binding("decoders");
    return native.decode((this.#converter ??= native.open(this.#icuName, this.#fatal)), input, isLast);
  }

  decode(input = new Uint8Array(0), options = undefined) {
    const text = this.#convert(input instanceof ArrayBuffer ? new Uint8Array(input) : checkView(input, "input"), !options?.stream);
    const dropsMark = this.#isAtStart && !this.#ignoreBOM && this.#encoding.startsWith("utf-");
    this.#isMidStream = Boolean(options?.stream) && text !== undefined;
    this.#isAtStart = !this.#isMidStream || (this.#isAtStart && text === "");
    if (text === undefined) throw fail(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", `The encoded data was not valid for encoding ${this.#encoding}`);
    return dropsMark && text[0] === "\ufeff" ? text.slice(1) : text;
  }
}

[TextEncoder, TextDecoder].forEach(defineWebInterface);

module.exports = { TextDecoder, TextEncoder };
