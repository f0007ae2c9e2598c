const { show } = require("./support.cjs");
const path = require("path");
const url = require("url");
const PATHS = ["", ".", "..", "/", "a/", "/a//b/../c.d.e", "../../a/./", ".a", "a/.b.c/", "/../a", "a."];
for (const a of PATHS) {
  console.log(JSON.stringify([path.normalize(a), path.parse(a), path.dirname(a), path.basename(a, ".e"), path.format(path.parse(a))]));
  console.log(JSON.stringify(PATHS.map((b) => [path.join(a, b), path.resolve("/r", a, b), path.relative("/r/" + a, "/r/" + b)])));
}
show(() => [path.win32.join("C:\\a", "../b/c"), path.win32.parse("C:/x/y.z"), path.win32.isAbsolute("C:a")], () => path.join(1));
const URLS = ["HTTP://u:p@EX.com:80/a/../b c?q='1 #f`", "//h", "/é", "?x", "#y", "", "..\\z", "http:rel", "https:x", "http://0x7f.1", "http://1.2.3.256",
  "http://[::ffff:1.2.3.4]:8/", "http://[1:0:0:2:0:0:0:3]", "http://bücher.de", "http://a b", "http://a:99999", "file:///C|/../x", "file://localhost/x",
  "mailto:a@b?c", "x://h/a/%2E%2e/b", "x:/.//p", "x://", "x://@", "blob:https://a.b/1", " \thttp://a/\nb ", "http://", "ws://a:80/./"];
for (const base of [undefined, "http://u@b:1/c/d?e#f", "file:///D:/x/y", "data:text"]) {
  for (const text of URLS) {
    show(() => {
      const u = new URL(text, base);
      return [u.href, u.origin, u.username, u.password, u.host, u.port, u.pathname, u.search, u.hash].join("|");
    });
  }
}
for (const part of ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
  console.log(["", "https", "h:443/x", "81a", "?é #"].map((value) => Object.assign(new URL("http://a:b@c:443/d?e#f"), { [part]: value }).href).join(" "));
}
const linked = new URL("http://a/?b=1+2&a=%zz%C3%A9&b");
linked.searchParams.append("c d", "~&");
linked.searchParams.sort();
show(() => linked, () => linked.searchParams.getAll("b"), () => new URLSearchParams([["a"]]), () => url.pathToFileURL("/a b/#%?é").href,
  () => url.fileURLToPath("file:///a%20b"), () => url.fileURLToPath("http://a"), () => url.domainToUnicode("xn--bcher-kva.de"),
  () => ({ ...url.parse("http://u:p@A.b:1/c d?e=f#g", true) }), () => url.resolve("/a/b", "../c"), () => url.format({ protocol: "http", host: "a", query: { b: [1, 2] } }));
// Each is already canonical but for one thing, or wholly.
for (const rest of ["a.b/", "a.b/c?#", "A.b/c", "a.1/", "a./x", "a.b:443/", "a.b/c/./d", "a.b/%2e", "a.b/c\\d", "a.b/?'", "a.b/#`", "a.b/c ", "xn--a/", "a.b/c?d#e?f#g"]) {
  const parsed = URL.parse("https://" + rest);
  console.log(parsed?.href, parsed?.username, parsed?.password, parsed?.host, parsed?.port, parsed?.pathname, parsed?.search, parsed?.hash);
}
