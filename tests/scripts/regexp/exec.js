// What exec returns, and how it uses lastIndex.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const match = /(?<year>\d{4})-(?<month>\d\d)(x)?/d.exec("in 2024-05");
show(match, match.index, match.input, match.groups, Object.keys(match));
// expect: ["2024-05","2024","05",null] 3 "in 2024-05" {"year":"2024","month":"05"} ["0","1","2","3","index","input","groups","indices"]
show(match.indices, match.indices.groups, Object.getPrototypeOf(match.groups));
// expect: [[3,10],[3,7],[8,10],null] {"year":[3,7],"month":[8,10]} null
const global = /a/g;
show(global.test("aba"), global.lastIndex, global.test("aba"), global.test("aba"), global.lastIndex);
// expect: true 1 true false 0
const sticky = /b/y;
show(sticky.test("ab"), (sticky.lastIndex = "1"), sticky.test("ab"), sticky.lastIndex);
// expect: false "1" true 2
const literal = () => /a/g;
show(literal() === literal(), literal().test("a"), literal().lastIndex);
// expect: false true 0
show([..."a1b22".matchAll(/\d+/g)].map((found) => found.index), "\u{1F600}".match(/(?:)/gu).length);
// expect: [1,3] 2
show(new RegExp("/\n[/]\\/").source, String(new RegExp("")), new RegExp(/a/g, "ysimd").flags);
// expect: "\\/\\n[/]\\/" "/(?:)/" "dimsy"
