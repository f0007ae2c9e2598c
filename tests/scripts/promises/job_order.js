// Adopting a promise takes two extra turns, and reactions run in the order they were added.
const order = [];
const count = (n) => {
  order.push(n);
  if (n < 4) Promise.resolve(n + 1).then(count);
};
new Promise((resolve) => resolve(Promise.resolve())).then(() => order.push('adopted'));
Promise.resolve({then: (resolve) => resolve()}).then(() => order.push('thenable'));
Promise.reject(1).finally(() => {}).catch(() => order.push('finally'));
const {promise, resolve} = Promise.withResolvers();
for (const name of 'abc') promise.then(() => order.push(name));
resolve();
count(0);
setTimeout(() => console.log(order.join()));  // expect: 0,a,b,c,1,thenable,2,adopted,3,finally,4
