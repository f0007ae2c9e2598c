// A small hot function gets exactly the arguments of its own call.

// The distinct results of 200 calls.
function results(call) {
  const seen = new Set();
  for (let i = 0; i < 200; i++) seen.add(call(i));
  return [...seen].join(' | ');
}

const three = (a, b, c) => `${a},${b},${c}`;
console.log(results(() => three(1))); // expect: 1,undefined,undefined
console.log(results(() => three(1, 2, 3, 4, 5))); // expect: 1,2,3
console.log(results(() => three.call())); // expect: undefined,undefined,undefined

let evaluated = 0;
const none = () => 0;
results(() => none(evaluated++, evaluated++));
console.log(evaluated); // expect: 400

const defaults = (a, b = a + 1, c = b * 2) => `${a},${b},${c}`;
console.log(results((i) => defaults(1, i < 150 ? undefined : 5))); // expect: 1,2,4 | 1,5,10

function listed(a, b) { return `${arguments.length}:${[...arguments]}`; }
console.log(results(() => `${listed()} ${listed(1)} ${listed(1, 2.5, 'x')}`)); // expect: 0: 1:1 3:1,2.5,x

function nth(n) { return arguments[n]; }
console.log(results((i) => `${nth(i < 150 ? 1 : i < 180 ? 2 : 3, 'a', 'b')}`)); // expect: a | b | undefined

// A sloppy function's parameters and arguments are the same variables, if they were passed.
function sloppy(a, b) { a = 10; arguments[1] = 20; return `${arguments[0]},${b}`; }
function strict(a, b) { 'use strict'; a = 10; arguments[1] = 20; return `${arguments[0]},${b}`; }
console.log(results(() => `${sloppy(1, 2)} ${sloppy(1)} ${strict(1, 2)}`)); // expect: 10,20 10,undefined 1,2

// Assigning to a parameter leaves the caller's variable alone, even when it is passed twice.
const overwrites = (a, b) => { a += 1; return a * 10 + b; };
console.log(results((i) => { const x = i >> 8; return `${overwrites(x, x)},${x}`; })); // expect: 10,0
console.log(results((i) => { let x = i >> 8; return three(x, x++, x); })); // expect: 0,0,1

function forwards() { return listed.apply(this, arguments); }
function changesThenForwards(a) { a = 9; return listed.apply(this, arguments); }
function shortensThenForwards() { arguments.length = 1; return listed.apply(this, arguments); }
console.log(results(() => `${forwards()} ${forwards(1, 2, 3)}`)); // expect: 0: 3:1,2,3
console.log(results(() => `${changesThenForwards(1, 2)} ${shortensThenForwards(1, 2)}`)); // expect: 2:9,2 1:1

function viaArrow() { return (() => arguments[0])('inner'); }
console.log(results(() => viaArrow('outer'))); // expect: outer

// Each call has its own array and its own arguments object.
const rest = (first, ...others) => others;
function own() { return arguments; }
console.log(results(() => `${rest().length} ${rest(1).length} ${rest(1, 2, 3)}`)); // expect: 0 0 2,3
console.log(results(() => `${rest(1, 2) === rest(1, 2)} ${own(1) === own(1)} ${own().callee === own}`)); // expect: false false true
