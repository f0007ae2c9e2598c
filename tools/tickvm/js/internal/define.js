// Ways to define the properties of the library's objects.
"use strict";

const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const PROMISIFY = Symbol.for("nodejs.util.promisify.custom");

function defineHidden(object, key, value) {
  return Object.defineProperty(object, key, { value, enumerable: false, writable: true, configurable: true });
}

function defineVisible(object, key, value) {
  return Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

// Each function of `makers` is called when its property is first read.
function defineLazily(object, makers) {
  for (const key of Reflect.ownKeys(makers)) {
    let value;
    let isMade = false;
    Object.defineProperty(object, key, {
      enumerable: typeof key === "string",
      configurable: true,
      get() {
        if (!isMade) value = makers[key]();
        isMade = true;
        return value;
      },
      set(replacement) {
        defineVisible(this, key, replacement);
      },
    });
  }
  return object;
}

// Gives `object` the getters and setters of `members`, not enumerable, as a class would.
function defineAccessors(object, members) {
  for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    Object.defineProperty(object, key, { ...descriptor, enumerable: false });
  }
}

// For a constructor that old code calls as a function, which a class would refuse.
function inherit(constructor, parent) {
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
  Object.setPrototypeOf(constructor, parent);
}

/** @param {...(Record<PropertyKey, any> & ThisType<any>)} methods */
function addMethods(constructor, ...methods) {
  Object.assign(constructor.prototype, ...methods);
}

// The members of a web standard's class are enumerable, and it has a tag.
function defineWebInterface(type) {
  for (const key of Object.getOwnPropertyNames(type.prototype)) {
    if (key !== "constructor") Object.defineProperty(type.prototype, key, { enumerable: true });
  }
  Object.defineProperty(type.prototype, Symbol.toStringTag, { value: type.name, configurable: true });
}

// Has instances of `type` print as their class's name and these properties.
function inspectAs(type, keys) {
  defineHidden(type.prototype, INSPECT, function (depth, options, inspect) {
    if (depth < 0) return `[${this.constructor.name}]`;
    const view = Object.fromEntries(keys.map((key) => [key, this[key]]));
    return `${this.constructor.name} ${inspect(view, { ...options, depth })}`;
  });
}

// Adds `Symbol.dispose` or `Symbol.asyncDispose`, if the engine has that symbol.
function defineDisposal(object, name, method) {
  if (Symbol[name] !== undefined) defineHidden(object, Symbol[name], method);
}

// Adds members that Node has and this command lacks. Using one throws an error that names it.
function defineAbsent(object, owner, names) {
  for (const name of names.split(/\s+/)) {
    defineLazily(object, { [name]: () => require("internal/absent").standIn(owner ? `${owner}.${name}` : name) });
  }
  return object;
}

module.exports = {
  INSPECT, PROMISIFY, addMethods, defineAbsent, defineAccessors, defineDisposal, defineHidden, defineLazily, defineVisible,
  defineWebInterface, inherit, inspectAs,
};
