// An object with many computed keys keeps their values and order through deletion and reuse.
const table = {};
for (let i = 0; i < 600; i++) table['k' + i] = i;
for (let i = 0; i < 600; i++)
  if (i % 100 !== 7) delete table['k' + i];
for (let i = 0; i < 3; i++) table['k' + i] = -i - 1;
console.log(JSON.stringify(table));
// expect: {"k7":7,"k107":107,"k207":207,"k307":307,"k407":407,"k507":507,"k0":-1,"k1":-2,"k2":-3}
const read = (object) => object.k7;
for (let i = 0; i < 50; i++) read(table);
delete table.k7;
table.other = 'takes the freed slot';
console.log(String(read(table)));  // expect: undefined
