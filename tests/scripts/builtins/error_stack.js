// `stack` has V8's layout. Paths are removed, as they depend on where the test runs.
const brief = (error) => error.stack.replace(/[^ (]*\.js/g, 'file').split('\n').join(' |');
Error.stackTraceLimit = 3;
class Parser {
  constructor() { [0].map(function each() { throw new RangeError('bad'); }); }
}
try {
  new Parser();
} catch (error) {
  console.log(brief(error));
  error.stack = 'replaced';
  console.log(error.stack, Object.keys(error).length);
}

Error.stackTraceLimit = 1;
class Refusal extends Error {}
function refuse() { return new Refusal('no', {cause: 7}); }
console.log(brief(refuse()), refuse().cause);

function hidden(target) { Error.captureStackTrace(target, hidden); return target; }
function visible() { return hidden({name: 'Note', message: 'hello'}); }
console.log(brief(visible()));

// expect: RangeError: bad |    at each (file:5:51) |    at Array.map (<anonymous>) |    at new Parser (file:5:23)
// expect: replaced 0
// expect: Error: no |    at refuse (file:17:28) 7
// expect: Note: hello |    at visible (file:21:29)
