// Sets the parts of an inspected value out in lines.
"use strict";

// eslint-disable-next-line no-control-regex
const withoutColors = (text) => (text.includes("\x1b") ? text.replace(/\x1b\[\d\d?m/g, "") : text);

// In the columns of a terminal.
function widthOf(colored) {
  const text = withoutColors(colored);
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide = /[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/u;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "")].reduce((sum, letter) => sum + (wide.test(letter) ? 2 : 1), 0);
}

// Sets many short items out as a grid that looks roughly square. Returns its rows.
function toGrid(items, hasTail, alignRight, indent, { breakLength, compact }) {
  const cells = hasTail ? items.slice(0, -1) : items;
  const total = cells.reduce((sum, cell) => sum + widthOf(cell) + 2, 0);
  const widest = cells.reduce((most, cell) => Math.max(most, widthOf(cell) + 2), 0);
  if (widest * 3 + indent >= breakLength || (total / widest <= 5 && widest > 8)) return items;
  const typical = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
  const square = Math.round(Math.sqrt(2.5 * typical * cells.length) / typical);
  const columns = Math.min(square, Math.floor((breakLength - indent) / widest), compact * 4, 15);
  if (columns <= 1) return items;

  const widths = new Array(columns).fill(0);
  cells.forEach((cell, i) => (widths[i % columns] = Math.max(widths[i % columns], widthOf(cell))));
  const rows = [];
  for (let start = 0; start < cells.length; start += columns) {
    const row = cells.slice(start, start + columns).map((cell, i, { length }) => {
      const padding = " ".repeat(widths[i] - widthOf(cell));
      if (i === length - 1) return alignRight ? padding + cell : cell;
      return alignRight ? `${padding}${cell}, ` : `${cell}, ${padding}`;
    });
    rows.push(row.join(""));
  }
  return hasTail ? [...rows, items.at(-1)] : rows;
}

function enclose(open, items, close, indent, mayShareLine, { breakLength, compact }) {
  const width = items.reduce((sum, item) => sum + withoutColors(item).length + 2, indent + open.length + 10);
  if (compact && mayShareLine && width <= breakLength && ![open, ...items].some((text) => text.includes("\n"))) {
    return `${open} ${items.join(", ")} ${close}`;
  }
  const margin = "\n" + " ".repeat(indent);
  return `${open}${margin}  ${items.join(`,${margin}  `)}${margin}${close}`;
}

module.exports = { enclose, toGrid, widthOf };
