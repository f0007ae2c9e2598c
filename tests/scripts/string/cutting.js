// Offsets wrap, clamp and swap as each method specifies.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const text = "abcdef";
show(text.slice(-2), text.slice(4, 2), text.slice(NaN, Infinity), text.slice(-1e20, 1.9));
// expect: "ef" "" "abcdef" "a"
show(text.substring(4, 2), text.substring(-3), text.substring(2, undefined), text.substring(9));
// expect: "cd" "abcdef" "cdef" ""
show(text.substr(-3, 2), text.substr(2), text.substr(1, -1), text.substr(5, 2 ** 40));
// expect: "de" "cdef" "" "f"
show(text.at(-1), text.at(6), text.charAt(-1), text.charCodeAt(2 ** 32), text.charAt("1"));
// expect: "f"  "" null "b"
show("\u{1F600}".codePointAt(0), "\u{1F600}".codePointAt(1), [..."a\u{1F600}\ud800"].length);
// expect: 128512 56832 3
show(" \u00a0\ufeffx\n\u2028".trim(), " x ".trimStart(), " x ".trimEnd());
// expect: "x" "x " " x"
show("5".padStart(6, "ab"), "5".padEnd(3), "5".padStart(4, ""), "ab".repeat(3), "".repeat(1e9));
// expect: "ababa5" "5  " "5" "ababab" ""
show(String.raw`a\n${1}b`, String.fromCharCode(0x10041, 98), String.fromCodePoint(0x1f600).length);
// expect: "a\\n1b" "Ab" 2
