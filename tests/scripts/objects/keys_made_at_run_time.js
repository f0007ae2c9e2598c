// A string remembers its atom, which must then outlive every object that has it as a key.
const keys = Array.from({ length: 50 }, (_, i) => `key${i}`);
const set = new Set(keys);
const count = (table) => keys.reduce((sum, key) => sum + table[key], 0);
for (const key of keys) ({})[key];

let garbage = [];
for (let i = 0; i < 40; i++) garbage = [new ArrayBuffer(1 << 23), { [`other${i}`]: i }];

const table = {};
for (let i = 0; i < 50; i++) table[`key${i}`] = i;
console.log(count(table), keys.every((key, i) => set.has(`key${i}`) && set.has(key))); // expect: 1225 true

Object.defineProperty(table, keys[1], { get: () => 101 });
Object.defineProperty(table, keys[2], { writable: false });
table[keys[2]] = table[keys[3]] = 1003;
console.log(count(table)); // expect: 2325
