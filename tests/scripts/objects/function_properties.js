// Closures of one function have their own name, length and prototype.
const make = () => function named(a, b) {};
const first = make(), second = make();
Object.defineProperty(first, 'name', {value: 'renamed'});
delete first.length;
console.log([
  first.name, first.length, second.name, second.length, Reflect.ownKeys(first).includes('length')
].join());
// expect: renamed,0,named,2,false
const before = new first();
first.prototype = {
  tag: 'new'
};
console.log([before.tag, new first().tag, before instanceof first, new second().tag].join());
// expect: ,new,false,
