// Each way of changing a RegExp or its prototype is noticed, and so is undoing it.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
const use = () => "aXa".replace(/a/g, "-");
function during(key, descriptor) {
  const original = Object.getOwnPropertyDescriptor(RegExp.prototype, key);
  use();
  Object.defineProperty(RegExp.prototype, key, descriptor);
  const result = use();
  Object.defineProperty(RegExp.prototype, key, original);
  return result + " " + use();
}
show(during("exec", { value: () => null }));
// expect: "aXa -X-"
show(during("flags", { get: () => "" }));
// expect: "-Xa -X-"
show(during("global", { value: false }));
// expect: "-Xa -X-"
show(during(Symbol.replace, { value: () => "mine" }));
// expect: "mine -X-"

const own = /a/g;
own.exec = () => null;
show("a".replace(own, "-"), own.test("a"), failure(() => Object.freeze(/a/g).test("a")));
// expect: "a" false "TypeError"
const late = /a/;
show("ab".replace(late, { toString: () => (late.compile("b"), "-") }));
// expect: "a-"

const replace = RegExp.prototype[Symbol.replace];
delete RegExp.prototype[Symbol.replace];
RegExp.prototype.other = replace;
show(use());
// expect: "aXa"
