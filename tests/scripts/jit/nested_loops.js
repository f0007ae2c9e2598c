// A function that becomes hot deep in nested loops goes on from there, with its outer loops' state.

const weigh = (i, j, k) => i * 10000 + j * 100 + k;

function hotInInnermost() {
  const sums = [];
  let half = 0.5;
  for (let i = 0; i < 2; i++) {
    let sum = 0;
    for (let j = 0; j < 2; j++) {
      for (let k = 0; k < 100; k++) sum += weigh(i, j, k);
      half += 0.5;
    }
    sums.push(sum + half);
  }
  return sums.join();
}
console.log(hotInInnermost()); // expect: 19901.5,2019902.5

// The outer loop changes the type of what the inner loop takes as fixed.
function outerChangesType() {
  const results = [];
  for (const step of [1, 0.5, true, 2 ** 31]) {
    let sum = 0;
    for (let i = 0; i < 100; i++) sum += step;
    results.push(sum);
  }
  return results.join();
}
console.log(outerChangesType()); // expect: 100,50,100,214748364800

function leavesByLabel() {
  let [turns, cleanups] = [0, 0];
  rows: for (let row = 0; ; row++) {
    try {
      for (let column = 0; ; column++) {
        turns++;
        if (row === 3 && column === 49) break rows;
        if (column === 99) continue rows;
      }
    } finally {
      cleanups++;
    }
  }
  return [turns, cleanups].join();
}
console.log(leavesByLabel()); // expect: 350,4

// The callee's own loop loses a bet halfway through, inside its caller's loop.
function sumOf(items) {
  let sum = 0;
  for (const item of items) sum += item;
  return sum;
}
function loopCallsLoop() {
  const rows = [[1, 2, 3], [1, 0.5, 3]];
  let total = 0;
  for (let i = 0; i < 300; i++) total += sumOf(rows[+(i === 250)]);
  return total;
}
console.log(loopCallsLoop()); // expect: 1798.5
