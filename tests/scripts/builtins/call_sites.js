// Error.prepareStackTrace runs when a stack is first read, and is given call sites as in V8.
Error.stackTraceLimit = 2;
class Shelf {
  constructor() { this.error = this.fetch(); }
  fetch() { try { null.x; } catch (error) { return error; } }
}
const early = new Shelf().error;
let calls = 0;
Error.prepareStackTrace = (error, sites) => (++calls, sites);
const [method, constructor] = early.stack;
console.log(early.stack.length, calls, method.getTypeName(), method.getMethodName(),
            method.getFunctionName(), method.getLineNumber(), method.getThis(), method.isToplevel());
console.log(constructor.isConstructor(), constructor.getFileName().endsWith('call_sites.js'),
            String(constructor).replace(/\(.*\.js/, '(file'));

const holder = {};
(function sloppy() { Error.captureStackTrace(holder); })();
console.log(holder.stack[0].getFunction().name, holder.stack[0].isToplevel());

Error.prepareStackTrace = () => new Error('inner').stack.split('\n')[0];
console.log(Object.getOwnPropertyDescriptor(new Error('outer'), 'stack').value);
Error.prepareStackTrace = () => { throw 'from the hook'; };
try { new Error().stack; } catch (thrown) { console.log(thrown); }
// expect: 2 1 Shelf fetch fetch 5 undefined false
// expect: true true new Shelf (file:4:37)
// expect: sloppy true
// expect: Error: inner
// expect: from the hook
