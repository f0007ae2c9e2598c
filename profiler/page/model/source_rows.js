// A file as rows of one height: its lines, with very long ones wrapped, and the VM's notes on them.

/**
 * @import { Site } from './data.js'
 * @typedef {object} SourceRow
 * @property {number} line
 * @property {string} text
 * @property {boolean} isFirst Whether the line begins here.
 * @property {Site} [site] If this row is a note on the line above it.
 */

/** A longer line is minified code, which nobody reads by scrolling sideways. */
const LONGEST_UNWRAPPED = 500;

/** How far before a function's position, which is its "(", to look for the start of its name. */
const LONGEST_HEAD = 80;

/** @param {string} text @param {number} width @returns {string[]} */
const wrapText = (text, width) => text.match(new RegExp(`.{1,${width}}`, 'gsu')) ?? [];

/** Where to cut a long line so that the function at `column` begins a row. @param {string} text @param {number} column */
function startOfFunction(text, column) {
  const position = Math.min(Math.max(column - 1, 0), text.length);
  const before = text.slice(Math.max(0, position - LONGEST_HEAD), position);
  return position - (/[^;,(){}]*$/.exec(before)?.[0].length ?? 0);
}

/**
 * @param {string[]} lines @param {Site[]} sites @param {number} width In characters.
 * @param {{line: number, column: number}} start The place of the function that is looked at.
 * @returns {{rows: SourceRow[], startRow: number}} With the row in which that function begins.
 */
export function makeSourceRows(lines, sites, width, start) {
  /** @type {SourceRow[]} */
  const rows = [];
  const pending = sites.toSorted((a, b) => b.line - a.line);
  let startRow = -1;
  lines.forEach((text, index) => {
    const line = index + 1;
    const isLong = text.length > LONGEST_UNWRAPPED;
    const cut = isLong && line === start.line ? startOfFunction(text, start.column) : 0;
    const before = cut ? wrapText(text.slice(0, cut), width) : [];
    if (line === start.line) startRow = rows.length + before.length;
    const pieces = isLong ? before.concat(wrapText(text.slice(cut), width)) : [text];
    pieces.forEach((piece, i) => rows.push({ line, text: piece, isFirst: i === 0 }));
    while ((pending.at(-1)?.line ?? Infinity) <= line) rows.push({ line, text: '', isFirst: false, site: pending.pop() });
  });
  return { rows, startRow };
}
