// stream.finished, stream.pipeline and stream.addAbortSignal.
"use strict";

const { AbortError, codedError, invalidType } = require("internal/errors");
const { Subscriptions } = require("internal/event_helpers");
const { nextTick } = require("internal/loop");
const { checkFunction } = require("internal/validate");

const isStream = (value) => typeof value?.on === "function" && (typeof value.write === "function" || typeof value.pipe === "function");

function finished(stream, options, callback) {
  if (callback === undefined) return finished(stream, {}, checkFunction(options, "callback"));
  if (!isStream(stream)) throw invalidType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  const { _readableState: reading, _writableState: writing } = stream;
  const state = reading ?? writing;
  let awaitsEnd = (options?.readable ?? (reading ? reading.readable !== false : stream.readable)) && !reading?.endEmitted;
  let awaitsFinish = (options?.writable ?? (writing ? writing.writable !== false : stream.writable)) && !writing?.finished;
  const leavesSideOpen = reading && writing && (options?.readable === false || options?.writable === false);
  const willClose = state?.autoDestroy && state.emitClose && !state.closed && !leavesSideOpen;
  let isReported = false;
  const report = (...outcome) => {
    if (isReported) return;
    isReported = true;
    callback.apply(stream, outcome);
  };
  const onSideDone = () => !awaitsEnd && !awaitsFinish && !willClose && report();
  const onClose = () => {
    if (state?.errored) report(state.errored);
    else if (awaitsEnd || awaitsFinish) report(codedError(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close"));
    else report();
  };
  const subscriptions = new Subscriptions();
  subscriptions.add(stream, "end", () => {
    awaitsEnd = false;
    onSideDone();
  });
  subscriptions.add(stream, "finish", () => {
    awaitsFinish = false;
    onSideDone();
  });
  subscriptions.add(stream, "close", onClose);
  if (options?.error !== false) subscriptions.add(stream, "error", report);
  if (options?.signal?.aborted) nextTick(report, new AbortError(options.signal));
  else if (options?.signal) subscriptions.add(options.signal, "abort", () => report(new AbortError(options.signal)));
  nextTick(state?.closed || state?.errorEmitted ? onClose : onSideDone);
  return () => {
    isReported = true;
    subscriptions.end();
  };
}

function addAbortSignal(signal, stream) {
  const abort = () => stream.destroy(new AbortError(signal));
  if (signal.aborted) abort();
  else signal.addEventListener("abort", abort, { once: true });
  return stream;
}

function runPipeline(given, { signal, end = true }, callback) {
  const stages = Array.isArray(given[0]) && given.length === 1 ? given[0] : given;
  if (stages.length < 2) throw codedError(TypeError, "ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  const streams = [];
  let pending = 0;
  let failure;
  let result;
  const fail = (error) => {
    if (!failure || failure.code === "ERR_STREAM_PREMATURE_CLOSE") failure = error;
    for (const stream of streams) if (!stream._isStdio) stream.destroy?.(failure);
  };
  const expectEnd = () => {
    pending++;
    return (error) => {
      if (error) fail(error);
      if (--pending === 0) nextTick(callback, failure, result);
    };
  };
  let previous;
  for (const [i, stage] of stages.entries()) {
    const isLast = i === stages.length - 1;
    const made = typeof stage !== "function" ? stage : i === 0 ? stage({ signal }) : stage(previous, { signal });
    if (isLast && typeof made?.then === "function") {
      const done = expectEnd();
      made.then((value) => done(void (result = value)), done);
      break;
    }
    const stream = isStream(made) ? made : require("internal/streams/iteration").from(made);
    const isFed = i > 0 && typeof stage !== "function";
    const staysOpen = isLast && (!end || stream._isStdio);
    streams.push(stream.on("error", () => {}));
    if (!staysOpen) finished(stream, { readable: isLast && isFed ? false : undefined, writable: isFed ? undefined : false }, expectEnd());
    if (isFed) previous.pipe(stream, { end: !staysOpen });
    else if (isLast) stream.resume();
    previous = stream;
  }
  if (signal) addAbortSignal(signal, { destroy: fail });
  return previous;
}

const pipeline = (...stages) => runPipeline(stages.slice(0, -1), { signal: undefined }, checkFunction(stages.at(-1), "streams[stream.length - 1]"));

module.exports = { addAbortSignal, finished, isStream, pipeline, runPipeline };
