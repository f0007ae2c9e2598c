// For tickvm: both tiers, built-ins, a regular expression and collections, without Node's library.
function buildRows(count) {
  return Array.from({ length: count }, (_, id) => ({ id, mail: `user${id}@example.org` }));
}

function checksum(text) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) & 0xffff;
  return sum;
}

for (let turn = 0; turn < 40; turn++) {
  checksum(JSON.stringify(buildRows(3000)).replace(/(\w+)@(\w+)/g, '$2/$1'));
}
