import { PassThrough, Readable, Transform, Writable } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import { text } from "node:stream/consumers";

const seen = [];
const traced = (name, stream) => {
  for (const type of ["end", "finish", "close", "error"]) stream.on(type, () => seen.push(`${name} ${type}`));
  return stream;
};
const report = (...values) => console.log(...values, seen.splice(0).sort().join());
const slow = () => new Writable({ highWaterMark: 2, write: (chunk, _, done) => setImmediate(done, void seen.push(`${chunk}`)) });
const upper = () => new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()), flush: (done) => done(null, "!") });

report(await pipeline(traced("r", Readable.from(["ab", "cd", "ef"])), traced("t", upper()), traced("w", slow())));
const failing = new Transform({ transform: (chunk, _, done) => done(new Error("no")) });
report(await pipeline(Readable.from("x"), failing, traced("w", slow())).catch((error) => error.message));
report(await pipeline([1, 2], async function* (source) { for await (const n of source) yield n * 2; }, async (source) => { let sum = 0; for await (const n of source) sum += n; return sum; }));
report(await Readable.from([1, 2, 3, 4]).map((n) => n * 3).filter((n) => n % 2).toArray());

const through = new PassThrough().setEncoding("utf8");
for (const byte of Buffer.from("é€")) through.write(Buffer.of(byte));
report(await text(through.end()));

const paused = new Readable({ read() {} });
paused.push("hello");
paused.push(" world");
paused.unshift(paused.read(2));
report(`${paused.read(7)}`, paused.read(99), paused.readableLength);
report(await finished(paused.destroy()).catch((error) => error.code));

const batched = new Writable({ writev: (writes, done) => done(void seen.push(writes.length)) });
batched.cork();
batched.write("a");
await finished(batched.end("b"));
const ended = slow().end();
ended.write("late");
report(await finished(ended).catch((error) => error.code), through instanceof Writable);
