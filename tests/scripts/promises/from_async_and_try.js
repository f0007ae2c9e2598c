async function* letters() {
  try { yield 'a'; yield 'b'; } finally { console.log('closed'); }
}
(async () => {
  console.log((await Array.fromAsync(letters(), async (s, i) => s + i)).join());
  console.log((await Array.fromAsync([Promise.resolve(1), 2])).join(),
              (await Array.fromAsync({length: 1, 0: Promise.resolve(3)})).join());
  await Array.fromAsync(letters(), () => { throw 'refused'; }).catch(console.log);
  console.log(await Promise.try((a, b) => a + b, 1, 2));
  await Promise.try(() => { throw 'caught'; }).catch(console.log);
})();
// expect: closed
// expect: a0,b1
// expect: 1,2 3
// expect: closed
// expect: refused
// expect: 3
// expect: caught
