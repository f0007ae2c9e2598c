// JIT code does these built-ins in place. Each must agree with the built-in itself, which
// Reflect.apply calls.
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};
let copies = 0;
// A function of its own, so that earlier surprises have not made it general.
const warmed = (call, ...usual) => {
  const caller = Function('self', 'a', 'b', 'c', `return self.${call} // ${copies++}`);
  for (let i = 0; i < 120; i++) caller(...usual);
  return caller;
};
const differences = [];
const compare = (name, actual, expected) => Object.is(actual, expected) || differences.push(name);

const numbers = [3, -3, 2.5, -2.5, 0.49999999999999994, 0, 65536, -0.5, -0, 2 ** 31, 2 ** 53, NaN,
  Infinity, -Infinity, '2', undefined];
for (const [holder, name, more] of [[Math, 'round'], [Math, 'sign'], [Math, 'pow', 2],
  [Number, 'isInteger'], [Number, 'isFinite'], [Number, 'isNaN'], [globalThis, 'isNaN']]) {
  for (const usual of [1, 1.5]) {
    const caller = warmed(`${name}(a${more ? ', ' + more : ''})`, holder, usual);
    for (const x of numbers) compare(name, caller(holder, x), Reflect.apply(holder[name], null, [x, more]));
  }
}
const at = warmed('at(a)', [1], 0);
for (const index of [0, 2, 3, -1, -3, -4, -(2 ** 31), 1, 0.5]) {
  compare('at', at([1, , 3], index), Reflect.apply([].at, [1, , 3], [index]));
}

const bytes = () => Uint8Array.from({length: 16}, (_, i) => 250 - 19 * i).buffer;
for (const type of ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64']) {
  for (const order of ['', ', c']) {
    const get = warmed(`get${type}(a${order})`, new DataView(bytes()), 0, 0, true);
    const set = warmed(`set${type}(a, b${order})`, new DataView(bytes()), 0, 0, true);
    for (const [offset, value, little] of [[1, -2, true], [3, 0x12345678, false], [0, 2 ** 32 + 1.5],
      [4, 1, true], [8, 1, true], [11, 1, true], [12, 1, true], [-1, 1, true], [2, '7', 1]]) {
      const view = new DataView(bytes(), 2, 12), model = new DataView(bytes(), 2, 12);
      const call = (name, ...list) =>
        attempt(() => Reflect.apply(model[name + type], model, order ? [...list, little] : list));
      compare('get' + type, attempt(() => get(view, offset, 0, little)), call('get', offset));
      compare('set' + type, attempt(() => set(view, offset, value, little)), call('set', offset, value));
      compare(type, new Uint8Array(view.buffer).join(), new Uint8Array(model.buffer).join());
    }
  }
}
console.log(differences.length, ...differences);  // expect: 0

const readFirst = (view) => attempt(() => warmed('getUint8(a)', new DataView(bytes()), 0)(view, 0));
const buffer = new ArrayBuffer(8, {maxByteLength: 16});
const fixed = new DataView(buffer, 0, 8), tracking = new DataView(buffer, 4);
buffer.resize(4);
console.log(readFirst(fixed), readFirst(tracking));  // expect: TypeError RangeError
buffer.resize(8);
console.log(readFirst(fixed), readFirst(tracking));  // expect: 0 0
buffer.transfer();
console.log(readFirst(fixed));  // expect: TypeError
