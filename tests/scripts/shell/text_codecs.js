const bytes = new TextEncoder().encode("\ufeffé😀\ud800");
console.log(bytes.join()); // expect: 239,187,191,195,169,240,159,152,128,239,191,189
console.log(escape(new TextDecoder().decode(bytes.buffer))); // expect: %E9%uD83D%uDE00%uFFFD

const stream = new TextDecoder("UTF8");
const pieces = [...bytes].map((byte) => stream.decode(Uint8Array.of(byte), { stream: true }));
console.log(escape(pieces.join("") + stream.decode())); // expect: %E9%uD83D%uDE00%uFFFD

const cutShort = Uint8Array.of(97, 0xf0, 0x9f);
console.log(escape(new TextDecoder().decode(cutShort))); // expect: a%uFFFD
try {
  new TextDecoder("utf-8", { fatal: true }).decode(cutShort);
} catch (error) {
  console.log(error.name); // expect: TypeError
}

console.log(btoa("a\x80\xff"), escape(atob("YYD/"))); // expect: YYD/ a%80%FF
btoa("\u0100"); // expect error: Invalid character
