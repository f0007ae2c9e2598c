// Percent-encoding, and the HTML methods of Annex B.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
show(encodeURI("/a b?c=\u00e9&\u{1F600}#"), encodeURIComponent("/a b?c=~*'"));
// expect: "/a%20b?c=%C3%A9&%F0%9F%98%80#" "%2Fa%20b%3Fc%3D~*'"
show(decodeURI("%2f%41%23"), decodeURIComponent("%2f%F0%9F%98%80") === "/\u{1F600}");
// expect: "%2fA%23" true
show(["%", "%C3", "%C0%80", "%ED%A0%80", "%80", "%4g"].map((text) => failure(() => decodeURI(text))).join());
// expect: "URIError,URIError,URIError,URIError,URIError,URIError"
show(failure(() => encodeURI("\ud800")), escape("a b\u00e9\u20ac+"), unescape("%u0041%41%u41%"));
// expect: "URIError" "a%20b%E9%u20AC+" "AA%u41%"
show("x".link('a"b'), "x".bold());
// expect: "<a href=\"a&quot;b\">x</a>" "<b>x</b>"
