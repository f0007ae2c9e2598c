import Counter, {count, early, increment} from './fixtures/counter.mjs';
import * as slow from './fixtures/slow.mjs';

export function describe(text) { return `<${text}>`; }
increment();
console.log(count, (() => count)(), eval('count'), slow.counter.count, early, Counter.name, this);
// expect: 1 1 1 1 <hoisted> default undefined
console.log(Object.keys(slow).join(), slow.waited, Reflect.set(slow, 'count', 0));
// expect: count,counter,early,increment,waited waited false
try { count = 0; } catch (error) { console.log(error.name); }  // expect: TypeError
console.log((await import('./fixtures/plain.mjs')).default, import.meta.url.endsWith('/modules.mjs'));
// expect: on demand true

const failure = (name) => import(`./fixtures/${name}.mjs`).catch((error) => error);
console.log((await failure('unlinkable')).name, (await failure('unlinkable')).name);
// expect: SyntaxError SyntaxError
console.log((await failure('throwing')) === (await failure('throwing')));  // expect: true
