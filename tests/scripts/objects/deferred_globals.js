// A global that is made on first use is an ordinary data property before and after.
console.log('Iterator' in globalThis, Object.keys(globalThis).includes('Iterator'));
FinalizationRegistry = 1;
console.log(JSON.stringify(Object.getOwnPropertyDescriptor(globalThis, 'FinalizationRegistry')));
Object.freeze(globalThis);
const read = () => Iterator;
console.log(read() === read(), read() === [].values().constructor,
            Object.getOwnPropertyDescriptor(globalThis, 'Iterator').writable);
// expect: true false
// expect: {"value":1,"writable":true,"enumerable":false,"configurable":true}
// expect: true true false
