// The expected text is what Node prints.
console.group("outer");
console.log("a\nb");
console.count();
console.groupEnd();
console.groupEnd();
console.count();
console.countReset();
console.count();
console.assert(true, "not printed");
console.dir({ a: { b: { [Symbol("c")]: { d: "deep" } } } }, { depth: null });
console.table([{ a: 1, b: "x" }, { a: [2], c: "日本" }, 3]);
console.table({ row: { a: 1, b: 2 } }, ["b"]);
console.table(new Map([["k", { a: 1 }]]));

// expect: outer
// expect:   a
// expect:   b
// expect:   default: 1
// expect: default: 2
// expect: default: 1
// expect: {
// expect:   a: { b: { Symbol(c): { d: 'deep' } } }
// expect: }
// expect: ┌─────────┬───────┬─────┬────────┬────────┐
// expect: │ (index) │ a     │ b   │ c      │ Values │
// expect: ├─────────┼───────┼─────┼────────┼────────┤
// expect: │ 0       │ 1     │ 'x' │        │        │
// expect: │ 1       │ [ 2 ] │     │ '日本' │        │
// expect: │ 2       │       │     │        │ 3      │
// expect: └─────────┴───────┴─────┴────────┴────────┘
// expect: ┌─────────┬───┐
// expect: │ (index) │ b │
// expect: ├─────────┼───┤
// expect: │ row     │ 2 │
// expect: └─────────┴───┘
// expect: ┌───────────────────┬─────┬──────────┐
// expect: │ (iteration index) │ Key │ Values   │
// expect: ├───────────────────┼─────┼──────────┤
// expect: │ 0                 │ 'k' │ { a: 1 } │
// expect: └───────────────────┴─────┴──────────┘
