// A hot `new` makes the right object, with the right new.target.

// The distinct results of 300 calls, each with the turn that first gave it.
function results(call) {
  const firstTurns = new Map();
  for (let i = 0; i < 300; i++) {
    let result;
    try {
      result = call(i);
    } catch (error) {
      result = error.name;
    }
    if (!firstTurns.has(result)) firstTurns.set(result, i);
  }
  return [...firstTurns].map(([result, turn]) => `${result}@${turn}`).join(' ');
}

// Only an object replaces `this`.
const endings = [undefined, 5, null, { tag: 'other' }];
const ending = (i) => endings[i < 270 ? 0 : Math.floor((i - 260) / 10)];
function Plain(result) { this.tag = 'own'; return result; }
class Base { constructor(result) { this.tag = 'own'; return result; } }
class Returning extends Base { constructor(result) { super(); return result; } }
class Adopting extends Base { field = '+field'; }
console.log(results((i) => new Plain(ending(i)).tag)); // expect: own@0 other@290
console.log(results((i) => new Returning(ending(i)).tag)); // expect: own@0 TypeError@270 other@290
console.log(results((i) => { const { tag, field } = new Adopting(ending(i)); return tag + field; })); // expect: own+field@0 other+field@290

function target() { return new.target; }
function Asking() { this.text = `${new.target.name}/${target()}/${(() => new.target.name)()}`; }
class Child extends Asking {}
class Grandchild extends Child { constructor() { super(); } }
console.log(results((i) => (i < 200 ? new Asking() : new Grandchild()).text)); // expect: Asking/undefined/Asking@0 Grandchild/undefined/Grandchild@200
console.log(results((i) => new (i < 200 ? Child : Grandchild)().text)); // expect: Child/undefined/Child@0 Grandchild/undefined/Grandchild@200
console.log(results((i) => Reflect.construct(Asking, [], i < 200 ? Asking : Plain).text)); // expect: Asking/undefined/Asking@0 Plain/undefined/Plain@200

class Miscounting extends Base {
  constructor(superCalls) { for (let i = 0; i < superCalls; i++) super(); }
}
console.log(results((i) => new Miscounting(i === 250 ? 0 : 1).tag)); // expect: own@0 ReferenceError@250
console.log(results((i) => new Miscounting(i === 250 ? 2 : 1).tag)); // expect: own@0 ReferenceError@250

// Runs `change` in turn 250, from where no JIT can see it.
const late = (change) => new Proxy((i) => i === 250 && change(), {});

function Replaced() {}
Replaced.prototype.tag = 'old';
const replacePrototype = late(() => { Replaced.prototype = { tag: 'new' }; });
console.log(results((i) => { replacePrototype(i); return new Replaced().tag; })); // expect: old@0 new@250

class Moved extends Base { constructor() { super(); } }
const replaceParent = late(() => Object.setPrototypeOf(Moved, function () { this.tag = 'moved'; }));
console.log(results((i) => { replaceParent(i); return new Moved().tag; })); // expect: own@0 moved@250

// A setter appears on the prototype while the constructor runs.
const intercept = late(() => Object.defineProperty(Pair.prototype, 'second', { set(value) {} }));
function Pair(i) { this.first = 1; intercept(i); this.second = 2; }
console.log(results((i) => Object.keys(new Pair(i)).join())); // expect: first,second@0 first@250
