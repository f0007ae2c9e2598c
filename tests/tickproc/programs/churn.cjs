// Code that is compiled, moved and collected all the time, between waits.
const kept = [];

function turn(count) {
  for (let i = 0; i < 100; i++) {
    const make = new Function('n', `return Array.from({ length: n }, () => ({ v: ${count + i} }))`);
    kept[(count + i * 7) % 300] = [make, make(200)];
  }
  if (count % 4 === 0) gc();
  if (process.cpuUsage().user < 400000) setTimeout(turn, 2, count + 1);
}

turn(0);
