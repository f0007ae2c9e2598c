// RegExp.$1 and its kin describe the last successful match.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
/(?<=a)(b)(x)?(c)/.test("abcd");
/z/.test("no match");
show(RegExp.$1, RegExp.$2, RegExp.$3, RegExp.$9, RegExp.lastMatch, RegExp.lastParen);
// expect: "b" "" "c" "" "bc" "c"
show(RegExp["$`"], RegExp["$'"], RegExp.input);
// expect: "a" "d" "abcd"
RegExp.input = 5;
show(RegExp.$1, RegExp.$_);
// expect: "b" "5"
"1 2".replace(/(\d)/g, "");
show(RegExp.$1, RegExp.leftContext);
// expect: "2" "1 "
