const events = [];
const report = () => console.log(events.splice(0).join());
async function steps(name, awaited) {
  events.push(`${name}1`);
  await awaited;
  events.push(`${name}2`);
}
async function* letters() {
  try {
    events.push(yield 'a');
    yield Promise.resolve('b');
    yield* ['c', Promise.resolve('d')];
  } finally {
    await null;
    events.push('finished');
  }
}

(async () => {
  await Promise.all([steps('thenable', {then: (go) => go()}), steps('promise', Promise.resolve()), steps('plain', 1)]);
  report();  // expect: thenable1,promise1,plain1,promise2,plain2,thenable2

  try { await (async (a = missing) => {})(); } catch (error) { events.push(error.name); }
  events.push(await (async () => { try { await Promise.reject(1); } catch { return 2; } finally { await 0; } })());
  report();  // expect: ReferenceError,2

  for await (const letter of letters()) events.push(letter);
  for await (const letter of letters()) break;
  for await (const number of [Promise.resolve(1), 2]) events.push(number);
  report();  // expect: a,,b,c,d,finished,finished,1,2

  const queued = letters();
  const answers = await Promise.allSettled(
      [queued.next(), queued.next('sent'), queued.throw('thrown'), queued.return(Promise.resolve('r')), queued.next()]);
  events.push(...answers.map(({value, reason}) => reason ?? `${value.value}/${value.done}`));
  report();  // expect: sent,finished,a/false,b/false,thrown,r/true,undefined/true
})();
