function inner() {
  throw Object.assign(new TypeError("boom", { cause: "fuse" }), { code: 7 });
}
setTimeout(inner);
// expect error: TypeError: boom
// expect error: at inner (
// expect error: uncaught_error.js:2:23)
// expect error: code: 7
// expect error: [cause]: 'fuse'
