// Numbers as text.

const countFormat = new Intl.NumberFormat('en');

/** @param {number} count */
export const formatCount = (count) => countFormat.format(count);

/** "1 sample", "2 samples". @param {number} count @param {string} noun */
export const formatCountOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} part @param {number} whole */
export const formatShare = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

/** A length of time, to about three digits. @param {number} us */
export function formatTime(us) {
  if (us >= 1e6) return `${(us / 1e6).toFixed(us >= 1e8 ? 0 : 2)} s`;
  return `${(us / 1e3).toFixed(us >= 1e5 || us === 0 ? 0 : us >= 1e3 ? 1 : 2)} ms`;
}

/** A size, to at most three digits. @param {number} bytes */
export function formatBytes(bytes) {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  let power = 0;
  for (; bytes >= 999.5 && power < units.length - 1; power++) bytes /= 1000;
  return `${bytes.toFixed(power && bytes < 9.95 ? 1 : 0)} ${units[power]}`;
}

/** A moment, with the digits that tell it from one `step` later. @param {number} us @param {number} step */
export function formatMoment(us, step) {
  const [size, unit] = us >= 1e6 || step >= 1e5 ? [1e6, 's'] : [1e3, 'ms'];
  const digits = Math.max(0, Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9));
  return `${(us / size).toFixed(digits)} ${unit}`;
}

/** @param {import('./state.js').Span} span */
export const formatSpan = ([from, to]) => [from, to].map((time) => formatMoment(time, (to - from) / 20)).join(' to ');
