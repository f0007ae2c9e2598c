// flags: --max-heap-size=64
// skip: --gc-stress because making this much garbage would take minutes
// Symbols and objects die as weak keys, and a registry hears of each that is still registered.
const heard = [];
const registry = new FinalizationRegistry((held) => heard.push(held));
const kept = Symbol('kept'), token = {};
const values = new WeakMap([[kept, {answer: 42}]]);
(function registerGarbage() {
  const symbol = Symbol('lost'), value = {};
  values.set(symbol, value);
  registry.register(symbol, 'symbol');
  registry.register(value, 'value');
  registry.register({}, 'cancelled', token);
  registry.register(kept, 'kept');
})();
console.log(registry.unregister(token), registry.unregister(token));
try { values.set(Symbol.for('shared'), 1); } catch (error) { console.log(error.name); }

// Buffers count towards the heap's limit, so these force full collections.
for (let i = 0; i < 40; ++i) new ArrayBuffer(8 << 20);
setTimeout(() => console.log(heard.sort().join(), values.get(kept).answer));
// expect: true false
// expect: TypeError
// expect: symbol,value 42
