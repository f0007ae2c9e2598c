const { show } = require("./support.cjs");
const fs = require("node:fs");
const { pipeline } = require("node:stream/promises");
const root = fs.mkdtempSync(require("os").tmpdir() + "/tickvm-");
process.chdir(root);
process.on("exit", () => fs.rmSync(root, { recursive: true }));
fs.mkdirSync("a/b", { recursive: true });
fs.writeFileSync("a/é.txt", "one\r\n");
fs.appendFileSync("a/é.txt", Buffer.from("two"));
fs.symlinkSync("é.txt", "a/link");
fs.cpSync("a", "copy", { recursive: true, verbatimSymlinks: true });
fs.utimesSync("a/é.txt", 1, new Date(2500));
const fd = fs.openSync("a/b/c", "w+");
show(
  () => [fs.readFileSync("copy/link", "utf8"), fs.readFileSync(new URL(`file://${root}/a/link`)), fs.readlinkSync("a/link")],
  () => [fs.readdirSync("a", { recursive: true }).sort(), fs.readdirSync("a", { withFileTypes: true }).map((entry) => entry.isFile())],
  () => [fs.statSync("a/link").size, fs.statSync("a/link").mtime, fs.lstatSync("a/link").isSymbolicLink(), fs.statSync("x", { throwIfNoEntry: false })],
  () => [fs.writeSync(fd, "hello"), fs.readSync(fd, Buffer.alloc(9), 0, 9, 1), fs.fstatSync(fd).size, fs.closeSync(fd), fs.existsSync("x")],
  () => fs.readFileSync("x"), () => fs.readFileSync("a"), () => fs.mkdirSync("a"), () => fs.rmdirSync("a"), () => fs.closeSync(fd),
  () => fs.writeFileSync("a/link", "", { flag: "wx" }), () => fs.readFileSync({}), () => fs.statSync("a\0"), () => fs.writeFileSync("x", 1),
  () => fs.readFile("x"), () => fs.copyFileSync("a/link", "a/é.txt"), () => fs.readFileSync("a/link", "latin1"),
);
fs.rename("x", "y", async (error) => {
  console.log(error.message, { ...error });
  await fs.promises.writeFile("big", "line\n".repeat(40000));
  await pipeline(fs.createReadStream("big", { start: 1 }), fs.createWriteStream("big2"));
  const handle = await fs.promises.open("big2");
  console.log((await handle.stat()).size, (await handle.read(Buffer.alloc(3), 0, 3, 0)).buffer);
  await handle.close();
  for await (const line of require("readline").createInterface({ input: fs.createReadStream("a/link") })) console.log([line]);
  console.log(await fs.promises.readFile("x").catch(({ code }) => code));
});
