// Strings that share a buffer or a rope never see each other's additions.
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
let text = 'x'.repeat(300);
const versions = [];
for (let i = 0; i < 40; i++) {
  text += i === 30 ? '\u20ac' : i % 10;
  if (text.charCodeAt(text.length - 1) > 0) versions.push(text);
}
const branch = versions[10] + '!';
console.log([
  branch.slice(305), versions[11].slice(305), text.slice(325).length, text.indexOf('\u20ac')
].join());
// expect: 567890!,5678901,15,330
const wide = ('\u20ac' +
              'key that is long enough to be a slice')
                 .slice(1);
console.log(String({'key that is long enough to be a slice': 'same text, either width'}[wide]));
// expect: same text, either width
console.log(failure(() => {
  for (let doubled = 'ab';;) doubled += doubled;
}));
// expect: RangeError
