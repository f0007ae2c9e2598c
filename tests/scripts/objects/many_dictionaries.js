// Dictionaries that pass through one access often enough are cached, and must still show changes.
const read = (object) => object.kept;
const write = (object, value) => { object.kept = value; };
const dictionaries = Array.from({ length: 12 }, (_, i) => {
  const object = { gone: 0, kept: i, last: 0 };
  delete object.gone;
  return object;
});
function sum() {
  let total = 0;
  for (const object of dictionaries) {
    for (let i = 0; i < 100; i++) write(object, read(object));
    total += read(object) ?? 1000;
  }
  return total;
}
console.log(sum()); // expect: 66

delete dictionaries[11].kept;
dictionaries[11].other = 5;
Object.defineProperty(dictionaries[10], "kept", { get: () => 20, set() {} });
Object.freeze(dictionaries[9]);
write(dictionaries[9], -1);
console.log(sum(), dictionaries[11].other); // expect: 1065 5
