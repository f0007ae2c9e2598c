// However a script recurses, it gets a RangeError that it can catch.
const cycle = [];
cycle.push(cycle);
const endless = {};
Object.setPrototypeOf(endless, new Proxy(endless, {}));
const routes = {
  callback: function walk() { [0].forEach(walk); },
  comparator: function order() { [0, 1].sort(order); },
  getter: () => ({get x() { return Reflect.get(this, 'x'); }}).x,
  conversion: () => String({toString() { return [this].join(); }}),
  flat: () => cycle.flat(Infinity),
  proxy: () => endless.missing,
  arguments: () => Math.max.apply(null, new Array(5e6)),
};
for (const name in routes) {
  try {
    routes[name]();
  } catch (error) {
    console.log(name, error.name);
  }
}
console.log(`[${cycle}]`);

// expect: callback RangeError
// expect: comparator RangeError
// expect: getter RangeError
// expect: conversion RangeError
// expect: flat RangeError
// expect: proxy RangeError
// expect: arguments RangeError
// expect: []
