// util.parseArgs
"use strict";

const { codedError } = require("internal/errors");

const fail = (code, message) => codedError(TypeError, "ERR_PARSE_ARGS_" + code, message);

function tokenize(args, options) {
  const tokens = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    const at = index;
    const addOption = (name, rawName, inline) => {
      const value = inline ?? (options[name]?.type === "string" ? args[++index] : undefined);
      tokens.push({ kind: "option", name, rawName, index: at, value, inlineValue: value === undefined ? undefined : inline !== undefined });
    };
    if (word === "--") {
      tokens.push({ kind: "option-terminator", index });
      while (++index < args.length) tokens.push({ kind: "positional", index, value: args[index] });
    } else if (word.startsWith("--")) {
      const equals = word.indexOf("=", 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
    } else if (word.startsWith("-") && word.length > 1) {
      for (let i = 1; i < word.length; i++) {
        const name = Object.keys(options).find((key) => options[key].short === word[i]) ?? word[i];
        const takesRest = options[name]?.type === "string" && i + 1 < word.length;
        addOption(name, "-" + word[i], takesRest ? word.slice(i + 1) : undefined);
        if (takesRest) break;
      }
    } else {
      tokens.push({ kind: "positional", index, value: word });
    }
  }
  return tokens;
}

function checkOption({ name, rawName, value, inlineValue }, option) {
  if (!option) throw fail("UNKNOWN_OPTION", `Unknown option '${rawName}'`);
  const names = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "string" && value === undefined) throw fail("INVALID_OPTION_VALUE", `Option '${names} <value>' argument missing`);
  if (option.type === "boolean" && value !== undefined) throw fail("INVALID_OPTION_VALUE", `Option '${names}' does not take an argument`);
  if (inlineValue === false && /^-./.test(value)) throw fail("INVALID_OPTION_VALUE", `Option '${rawName}' argument is ambiguous.`);
}

function parseArgs(config = {}) {
  const { args = require("process").argv.slice(2), strict = true, allowPositionals = !strict, allowNegative = false } = config;
  const options = { __proto__: null, ...config.options };
  const tokens = tokenize(args, options);
  const result = { values: Object.create(null), positionals: [], ...(config.tokens && { tokens }) };
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals) throw fail("UNEXPECTED_POSITIONAL", `Unexpected argument '${token.value}'. This command does not take positional arguments`);
      result.positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated = allowNegative && token.name.startsWith("no-") && token.value === undefined;
      if (isNegated) token.name = token.name.slice(3);
      if (strict) checkOption(token, options[token.name]);
      if (options[token.name]?.multiple) (result.values[token.name] ??= []).push(token.value ?? !isNegated);
      else result.values[token.name] = token.value ?? !isNegated;
    }
  }
  for (const [name, option] of Object.entries(options)) if (option.default !== undefined) result.values[name] ??= option.default;
  return result;
}

module.exports = { parseArgs };
