// A fixed amount of work in small functions, under a stack of the depth given as an argument.
function mix(h, i) { return (h * 31 + i) & 0xffff; }
function scan(values, h) {
  for (let i = 0; i < values.length; i++) h = mix(h, values[i]);
  return h;
}
function work(turns) {
  const values = Array.from({ length: 100 }, (_, i) => i);
  let h = 1;
  for (let i = 0; i < turns; i++) h = scan(values, h);
  return h;
}
function descend(depth, turns) { return depth > 1 ? descend(depth - 1, turns) + 1 : work(turns); }

const [depth, turns] = process.argv.slice(-2).map(Number);
for (let i = 0; i < 10; i++) descend(depth, turns / 10);
