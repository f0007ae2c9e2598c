const start = process.hrtime.bigint();
const [seconds, nanoseconds] = process.hrtime(process.hrtime());
console.log(seconds >= 0, nanoseconds >= 0 && nanoseconds < 1e9, process.hrtime.bigint() > start); // expect: true true true
const { rss, heapUsed } = process.memoryUsage();
console.log(rss > 1e6, heapUsed > 0); // expect: true true

const words = new Uint32Array(10);
crypto.getRandomValues(words.subarray(1, 9));
console.log(words[0], words[9], words.some((word) => word > 255)); // expect: 0 0 true
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID())); // expect: true
