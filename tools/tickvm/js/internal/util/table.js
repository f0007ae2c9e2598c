// console.table
"use strict";

const { inspect } = require("internal/util/inspect");
const { widthOf } = require("internal/util/layout");

const isObject = (value) => Object(value) === value;

function showCell(value) {
  const isLarge = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

// Gives a Map from each heading to its cells, with holes where a row has none.
function columnsOf(data, wantedKeys) {
  if (data instanceof Map || data instanceof Set) {
    const columns = new Map([["(iteration index)", Array.from(data, (_, i) => String(i))]]);
    if (data instanceof Map) columns.set("Key", Array.from(data.keys(), showCell));
    return columns.set("Values", Array.from(data.values(), showCell));
  }
  const columns = new Map([["(index)", Object.keys(data)], ...(wantedKeys ?? []).map((key) => [String(key), []])]);
  const primitives = [];
  Object.values(data).forEach((row, i) => {
    if (!isObject(row)) primitives[i] = showCell(row);
    for (const key of isObject(row) ? Object.keys(row) : []) {
      if (!wantedKeys && !columns.has(key)) columns.set(key, []);
      if (columns.has(key)) columns.get(key)[i] = showCell(row[key]);
    }
  });
  return primitives.length > 0 ? columns.set("Values", primitives) : columns;
}

function table(data, wantedKeys) {
  const columns = Array.from(columnsOf(data, wantedKeys), ([heading, cells]) => [heading].concat(cells));
  const widths = columns.map((cells) => cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0));
  const rule = (left, middle, right) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const pad = (cell = "", width) => cell + " ".repeat(width - widthOf(cell));
  const [headings, ...rows] = columns[0].map(
    (_, row) => `│ ${columns.map((cells, i) => pad(cells[row], widths[i])).join(" │ ")} │`);
  return [rule(..."┌┬┐"), headings, rule(..."├┼┤"), ...rows, rule(..."└┴┘")].join("\n");
}

module.exports = { table };
