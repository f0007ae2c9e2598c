// The inputs that the workloads share, and how they report a result.
import { readFileSync } from "node:fs";

// A file of an installed package.
export function text(path) {
  return readFileSync(new URL(`node_modules/${path}`, import.meta.url), "utf8");
}

export function report(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i += 7) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  console.log(text.length, hash);
}

export function bytesOf(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function orders(count) {
  return Array.from({ length: count }, (_, id) => ({
    id,
    customer: `Customer <${id % 97}> & Sons`,
    paid: id % 3 === 0,
    items: Array.from({ length: 1 + (id % 5) }, (_, n) => ({ name: `Part "${n}"`, price: id + n / 4 })),
  }));
}
