class Map {}
function Set() {}
const Symbol = null;
console.log({ a: [new Map()] }); // expect: { a: [ Map {} ] }
