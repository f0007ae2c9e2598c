// indexOf and lastIndexOf agree with a naive search, in either width and on repetitive text.
function naive(text, wanted, from, step) {
  for (let i = from; i >= 0 && i + wanted.length <= text.length; i += step) {
    if (text.startsWith(wanted, i)) return i;
  }
  return -1;
}
let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const word = (letters, length) => Array.from({ length }, () => letters[below(letters.length)]).join("");
let disagreements = 0;
let found = 0;
for (let round = 0; round < 200; round++) {
  const text = word(["aab", "a\u0161", "ab\u6100"][round % 3], below(70));
  const wanted = word(["aab", "a\u0161"][round % 2], 1 + below(4));
  const from = below(text.length + 1);
  const last = naive(text, wanted, Math.min(from, text.length - wanted.length), -1);
  if (text.indexOf(wanted, from) !== naive(text, wanted, from, 1)) disagreements++;
  if (text.lastIndexOf(wanted, from) !== last) disagreements++;
  if (last >= 0) found++;
}
console.log(disagreements, found);
// expect: 0 100

// A quadratic search would make a million million comparisons here.
const run = "a".repeat(1e6);
const needle = run + "b" + run;
console.log((run + run + "b" + run).indexOf(needle), (run + run + run).indexOf(needle));
// expect: 1000000 -1
console.log((run + "b" + run + run).lastIndexOf(needle), (run + run + run).lastIndexOf(needle));
// expect: 0 -1
