// Spreading an array notices each change to the iteration protocol, also once it has run.
const iterators = Object.getPrototypeOf([].values());
const {next} = iterators;
const spread = () => [...[1, 2]].join();
console.log(spread());
iterators.next = () => ({done: true});
console.log(`[${spread()}]`);
iterators.next = next;
console.log(spread());
Object.prototype.return = () => (console.log('closed'), {});
const [first] = [1, 2];
Array.prototype[Symbol.iterator] = Array.prototype.keys;
console.log(first, spread());

// expect: 1,2
// expect: []
// expect: 1,2
// expect: closed
// expect: 1 0,1
