// Three small programs, each doing `turns` units of work. Usage: tickvm programs.js NAME TURNS
const programs = {
  calls(turns) {
    const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
    let total = 0;
    while (turns--) total += fib(8);
    return total;
  },

  objects(turns) {
    class Point {
      constructor(x, y) { this.x = x; this.y = y; }
      plus(other) { return new Point(this.x + other.x, this.y + other.y); }
    }
    const step = new Point(0.5, 1);
    let at = new Point(0, 0);
    for (let i = 0; i < turns * 20; i++) at = at.plus(step);
    return at.x + at.y;
  },

  arrays(turns) {
    const text = 'the quick brown fox jumps over the lazy dog';
    const counts = new Int32Array(128);
    const hashes = new Array(text.length).fill(0);
    while (turns--) {
      for (let i = 0; i < text.length; i++) {
        hashes[i] = (hashes[i] * 31 + ++counts[text.charCodeAt(i)]) & 0xffff;
      }
    }
    return hashes[0];
  },
};
console.log(programs[process.argv[2]](Number(process.argv[3])));
