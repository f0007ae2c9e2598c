// flags: --expose-gc
// Neither caches nor JIT code keep a class, a prototype or a closure alive.

const watched = [];
const watch = (value) => (watched.push(new WeakRef(value)), value);
const sizeOf = (row) => row.size();
const jobs = [
  function localClass(data) {
    class Row { size() { return data.length; } }
    for (let i = 0; i < 200; i++) sizeOf(new Row());
  },
  function inheritedStatic(data) {
    class Base { static size() { return data.length; } }
    class Derived extends Base {}
    for (let i = 0; i < 200; i++) sizeOf(Base) + sizeOf(Derived);
  },
  function prototypeObject(data) {
    const heir = Object.create({ data });
    for (let i = 0; i < 200; i++) heir.count = heir.data.length;
  },
  function declaredHelper(data) {
    function helper() { return data.length; }
    const use = () => helper();
    for (let i = 0; i < 200; i++) use();
  },
];
for (const job of jobs) job(watch([1, 2]));

setTimeout(() => {
  gc();
  console.log(watched.map((reference) => reference.deref() === undefined).join()); // expect: true,true,true,true
  // The functions work as before.
  console.log(sizeOf({ size: () => 5 }), jobs.map((job) => job([1])).length); // expect: 5 4
});
