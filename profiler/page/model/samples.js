// Unpacks the columns of the samples, whose forms data.d.ts describes.

const PACKED_BASE = 32;
const PACKED_ZERO = '?'.charCodeAt(0);

/** @template {Float64Array | Int32Array} Column @param {import('./data.js').Packed} digits @param {Column} column */
function unpackInto(digits, column) {
  for (let row = 0, at = 0; row < column.length; row++) {
    let number = 0, scale = 1, digit;
    for (; (digit = digits.charCodeAt(at++) - PACKED_ZERO) >= PACKED_BASE; scale *= PACKED_BASE) number += (digit - PACKED_BASE) * scale;
    column[row] = number + digit * scale;
  }
  return column;
}

/** @param {import('./data.js').Packed} digits @param {number} count */
export const unpackNumbers = (digits, count) => unpackInto(digits, new Float64Array(count));

/** @param {import('./data.js').Runs} runs @param {number} length */
function expandRuns(runs, length) {
  const column = new Uint32Array(length);
  for (let i = 0, row = 0; i < runs.length; i += 2) column.fill(runs[i], row, (row += runs[i + 1]));
  return column;
}

/** @param {import('./data.js').PageData['samples']} samples */
export function unpackSamples({ count, timeDelta, weight, stack, ticks, state, thread, labels }) {
  const time = unpackInto(timeDelta, new Float64Array(count));
  for (let i = 1; i < count; i++) time[i] += time[i - 1];
  return {
    count, time,
    /** How much of the timeline the sample covers. */
    duration: unpackInto(weight, new Float64Array(count)),
    stack: unpackInto(stack, new Int32Array(count)),
    ticks: expandRuns(ticks, count),
    state: expandRuns(state, count),
    thread: expandRuns(thread, count),
    labels: expandRuns(labels, count),
  };
}
