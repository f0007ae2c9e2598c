// The combinators give the same outcomes for plain promises and for a subclass's.
async function outcomes(Class) {
  const mixed = () => [Class.reject('no'), 1, Class.resolve(2)];
  const calls = [
    Class.all([1, Class.resolve(2)]), Class.all(mixed()), Class.allSettled([Class.reject(0), 1]),
    Class.any(mixed()), Class.any([Class.reject('only')]), Class.race(mixed()), Class.all(5)
  ];
  const show = (call) =>
      call.then(JSON.stringify, (error) => '!' + (error.errors ?? error.name ?? error));
  return (await Promise.all(calls.map(show))).join(' ');
}
(async () => {
  const plain = await outcomes(Promise);
  console.log(plain);
  // expect: [1,2] !no [{"status":"rejected","reason":0},{"status":"fulfilled","value":1}] 1 !only !no !TypeError
  console.log(String(plain === await outcomes(class extends Promise {})));  // expect: true
})();
