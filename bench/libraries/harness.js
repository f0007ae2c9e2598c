// Comes before each workload. No engine's own module system or file access is used.

// Runs a UMD file as CommonJS would, out of sight of Node's globals.
function load(body) {
  const module = { exports: {} };
  body.call(module.exports, module, module.exports);
  return module.exports;
}

function report(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i += 7) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  console.log(text.length, hash);
}

function bytesOf(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function orders(count) {
  return Array.from({ length: count }, (_, id) => ({
    id,
    customer: `Customer <${id % 97}> & Sons`,
    paid: id % 3 === 0,
    items: Array.from({ length: 1 + (id % 5) }, (_, n) => ({ name: `Part "${n}"`, price: id + n / 4 })),
  }));
}
