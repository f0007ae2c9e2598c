// Plain text as a pattern.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
show("a.b.c".replace(".", "[$&|$`|$'|$$|$1|$<x>]"));
// expect: "a[.|a|b.c|$|$1|$<x>]b.c"
show("a.b.c".replaceAll(".", (found, at, all) => at + all[0]), "ab".replaceAll("", "-"));
// expect: "a1ab3ac" "-a-b-"
show("aaa".replaceAll("aa", "\u20ac"), "abc".replace("x", "y"), "abc".replace("", "$"));
// expect: "€a" "abc" "$abc"
show("a,b,,c".split(","), "a,b,c".split(",", 2), "".split(","), "".split(""));
// expect: ["a","b","","c"] ["a","b"] [""] []
show("abc".split(""), "abc".split(), "a undefined b".split(undefined), "abc".split("", 0));
// expect: ["a","b","c"] ["abc"] ["a undefined b"] []
show("abc".replace({ [Symbol.replace]: (...all) => all }, 1), "abc".search("b."), "a1".match(1));
// expect: ["abc",1] 1 ["1"]
