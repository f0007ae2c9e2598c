// node:readline, for reading a stream line by line. It does not edit lines at a terminal.
"use strict";

const EventEmitter = require("events");
const { StringDecoder } = require("string_decoder");
const { defineAbsent } = require("internal/define");
const { Subscriptions, iterateEvents } = require("internal/event_helpers");

class Interface extends EventEmitter {
  #subscriptions = new Subscriptions();
  #answer = null;
  #prompt;

  constructor(first, second) {
    super();
    const { input, output, prompt = "> " } = first.input ? first : { input: first, output: second };
    Object.assign(this, { input, output, terminal: false, closed: false });
    this.input = input;
    this.output = output;
    this.#prompt = prompt;
    const decoder = new StringDecoder();
    let partial = "";
    let endedInReturn = false;
    this.#subscriptions.add(input, "data", (chunk) => {
      const text = decoder.write(chunk);
      const lines = (endedInReturn && text[0] === "\n" ? text.slice(1) : text).split(/\r\n|[\n\r\u2028\u2029]/);
      endedInReturn = text.endsWith("\r");
      lines[0] = partial + lines[0];
      partial = lines.pop();
      for (const line of lines) this.#deliver(line);
    });
    this.#subscriptions.add(input, "end", () => {
      if (partial) this.#deliver(partial);
      this.close();
    });
    this.#subscriptions.add(input, "error", (error) => this.emit("error", error));
    input.resume();
  }

  #deliver(line) {
    const answer = this.#answer;
    this.#answer = null;
    if (answer) answer(line);
    else this.emit("line", line);
  }

  question(query, ...rest) {
    this.output?.write(query);
    this.#answer = rest.at(-1);
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  prompt() {
    this.output?.write(this.#prompt);
  }

  pause() {
    this.input.pause();
    return this;
  }

  resume() {
    this.input.resume();
    return this;
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.pause();
    this.#subscriptions.end();
    this.emit("close");
  }

  [Symbol.asyncIterator]() {
    return iterateEvents(this, "line", { close: ["close"], highWaterMark: 1024 }, (args) => args[0]);
  }
}

module.exports = defineAbsent({
  Interface, createInterface: (first, second) => new Interface(first, second), ...require("internal/process/terminal").cursor,
}, "readline", "emitKeypressEvents promises");
