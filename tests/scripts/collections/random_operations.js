// A Map agrees with a plain list through a seeded run of insertions and deletions.
let state = 1, disagreements = 0;
const random = (bound) => ((state = Math.imul(state, 1664525) + 1013904223 | 0) >>> 8) % bound;
const map = new Map(), list = [];
for (let step = 0; step < 3000; step++) {
  const key = random(150), at = list.indexOf(key);
  if (map.has(key) !== at >= 0) disagreements++;
  if (random(10) < (step % 1000 < 400 ? 9 : 1)) {
    map.set(key, step);
    if (at < 0) list.push(key);
  } else if (map.delete(key)) {
    list.splice(at, 1);
  }
}
console.log(
    [disagreements, [...map.keys()].join() === list.join(), map.size === list.length].join());
// expect: 0,true,true
