// Precedes each batch of generated programs: what they report through, and what isolates them.

const bitsOfNumber = new Int32Array(2);
const numberCell = new Float64Array(bitsOfNumber.buffer);
let checksum = 0;

function mix(word) {
  checksum = (Math.imul(checksum, 31) + word) | 0;
}

// Folds a value into the program's checksum, with no effect that the program could see.
function note(value) {
  if (typeof value === 'number') {
    numberCell[0] = value === value ? value : 0.123;
    mix(bitsOfNumber[0] ^ bitsOfNumber[1]);
  } else if (typeof value === 'string') {
    mix(value.length);
    for (let i = 0; i < value.length && i < 24; i++) mix(value.charCodeAt(i));
  } else if (typeof value === 'object' && value !== null) {
    // Only an error's type is specified.
    if (value instanceof Error) note(value.name);
    else mix(Array.isArray(value) ? value.length : -1);
  } else {
    note(typeof value === 'function' ? 'function' : String(value));
  }
  return value;
}

// Deep enough for any generated chain of calls, with the built-ins' frames that engines differ on.
Error.stackTraceLimit = 60;

// Folds in the name and line of each frame of a function named like f12 or a constructor like C12.
// Lines count from the first such frame, because a program's place in its batch varies.
function noteStack(error) {
  let firstLine;
  for (const [, name, line] of error.stack.matchAll(/(\bf\d+|new C\d+) .*:(\d+):\d+\)$/gm)) {
    note(name);
    note(line - (firstLine ??= line));
  }
}

// Allocates enough that a batch of programs sees many collections, also without --gc-stress.
function churn(value) {
  for (let i = 0; i < 4; i++) new Array(2000).fill(value);
}

// Keeps what a loop feeds back to itself from growing exponentially.
function cap(value) {
  if (typeof value === 'bigint') return 1n;
  return typeof value === 'string' && value.length > 40 ? value.slice(-30) : value;
}

function redefine(object, key, descriptor) {
  Reflect.defineProperty(object, key, { configurable: true, ...descriptor });
}

const reparent = Reflect.setPrototypeOf;

function tryPattern(pattern, subjects) {
  for (const subject of subjects) {
    const results = [
      pattern.exec(subject), pattern.lastIndex, subject.match(pattern), subject.search(pattern),
      subject.replace(pattern, '[$1|$&|$<name>]'), subject.split(pattern),
    ];
    for (const character of JSON.stringify(results)) mix(character.charCodeAt(0));
  }
}

// Nested arrays would otherwise convert to text in exponential time.
Array.prototype.toString = function () {
  return '' + this.length;
};

var globalNumber;
var globalFunction;
let lexicalNumber;

const replaceable = [
  [Math, 'abs'], [Math, 'floor'], [Math, 'max'], [Array.prototype, 'pop'],
  [String.prototype, 'charAt'],
].map(([holder, key]) => ({ holder, key, original: holder[key] }));

function run(seed, program) {
  checksum = 0;
  globalNumber = 1;
  lexicalNumber = 2;
  globalFunction = (x) => x;
  try {
    program();
  } catch (error) {
    note(error);
  }
  for (const { holder, key, original } of replaceable) holder[key] = original;
  for (const key of ['a', 'c', 'e', 1, 5]) {
    for (const type of [Object, Array, Number, String]) delete type.prototype[key];
  }
  console.log(seed + ' ' + checksum);
}
