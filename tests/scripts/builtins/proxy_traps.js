// Built-ins reach a proxy through its traps, which may not misreport the target.
const log = [];
const spy = new Proxy({}, {get: (_, trap) => (...args) => (log.push(trap), Reflect[trap](...args))});
const array = new Proxy([1], spy);
array.pop();
console.log(log.join(), Array.isArray(array));

const Twice = new Proxy(function (x) { return x; }, {apply: (f, _, [x]) => f(x) * 2, construct: () => log});
console.log(typeof Twice, Twice(4), new Twice() === log);

const frozen = Object.freeze({a: 1});
const {proxy, revoke} = Proxy.revocable({}, {});
revoke();
for (const lie of [
  () => new Proxy(frozen, {get: () => 2}).a,
  () => 'a' in new Proxy(frozen, {has: () => false}),
  () => Object.keys(new Proxy(frozen, {ownKeys: () => []})),
  () => Object.getPrototypeOf(new Proxy(frozen, {getPrototypeOf: () => null})),
  () => proxy.a,
]) {
  try {
    console.log('believed', lie());
  } catch (error) {
    log.unshift(error.name);
  }
}
console.log(log.filter((entry) => entry === 'TypeError').length);

// expect: get,get,get,deleteProperty,set,getOwnPropertyDescriptor,defineProperty true
// expect: function 8 true
// expect: 5
