// Case, normal forms and collation.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
show("Hello, @[`{".toUpperCase(), "Hello, @[`{".toLowerCase(), "stra\u00dfe".toUpperCase());
// expect: "HELLO, @[`{" "hello, @[`{" "STRASSE"
show("\u00ff\u00b5".toUpperCase() === "\u0178\u039c", "\u0391\u03a3".toLowerCase() === "\u03b1\u03c2");
// expect: true true
show(["NFC", "NFD", "NFKC", "NFKD"].map((form) => "\u00e9\ufb01".normalize(form).length));
// expect: [2,3,3,4]
show(failure(() => "a".normalize("nfc")));
// expect: "RangeError"
show(["b", "A", "a", "_", "B", "10", "9"].sort((x, y) => x.localeCompare(y)));
// expect: ["_","10","9","a","A","b","B"]
show("e\u0301".localeCompare("\u00e9"), "a10".localeCompare("a9", undefined, { numeric: true }));
// expect: 0 1
show("\u00c9".localeCompare("e", undefined, { sensitivity: "base" }), "a10".localeCompare("a9"));
// expect: 0 -1
console.log("a😀".isWellFormed(), "\ud83d".isWellFormed(), escape("\ude00😀\ud83d".toWellFormed())); // expect: true false %uFFFD%uD83D%uDE00%uFFFD
