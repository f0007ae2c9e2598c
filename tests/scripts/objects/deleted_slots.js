// Deleting moves other properties, and frees places for new ones. Code that knew the old places
// must notice.
const readOld = () => (typeof old === "undefined" ? "gone" : old), readKept = () => kept;
const warm = (f) => { for (let i = 0; i < 3000; i++) f(); return f(); };
globalThis.old = "old";
warm(readOld);
delete globalThis.old;
globalThis.fresh = "fresh";
console.log(readOld(), fresh); // expect: gone fresh

function fillAndEmpty(object, read) {
  for (let i = 0; i < 2000; i++) object["filler" + i] = i;
  object.kept = "kept";
  Object.defineProperty(object, "getter", { get: () => "got" });
  const identity = new Set([object]);
  warm(read);
  for (let i = 0; i < 2000; i++) delete object["filler" + i];
  return [read(), object.getter, identity.has(object)].join();
}
const plain = { first: 1 }, parent = {}, child = Object.create(parent), f = function named() {};
console.log(fillAndEmpty(globalThis, readKept)); // expect: kept,got,true
console.log(fillAndEmpty(plain, () => plain.kept), plain.first); // expect: kept,got,true 1
console.log(fillAndEmpty(parent, () => child.kept)); // expect: kept,got,true
console.log(fillAndEmpty(f, () => f.kept), f.name); // expect: kept,got,true named

const array = Array.from({ length: 1000 }, (_, i) => i);
for (let i = 0; i < 1000; i++) if (i % 400 !== 0) delete array[i];
console.log(Object.keys(array).join(), array.length, array.indexOf(800)); // expect: 0,400,800 1000 800
console.log(array.fill(1).reduce((a, b) => a + b)); // expect: 1000
