// An iterator keeps its place while the table grows, shrinks or is cleared.
const set = new Set(Array.from({length: 200}, (_, i) => i)), iterator = set.values();
for (let i = 0; i < 100; i++) iterator.next();
for (let i = 0; i < 200; i++)
  if (i % 50 !== 1) set.delete(i);
console.log(String(iterator.next().value));  // expect: 101
for (let i = 1000; i < 1200; i++) set.add(i);
console.log([iterator.next().value, iterator.next().value].join());  // expect: 151,1000
set.clear();
set.add('after clear');
console.log([...iterator].join());  // expect: after clear
set.add('too late');
console.log(String(iterator.next().done));  // expect: true
