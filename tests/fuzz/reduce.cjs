// Shrinks a program for as long as it still shows its fault.
'use strict';

const depthOf = (line) => line.search(/\S/);

// The index just past the statement that starts on line `start`.
function endOfStatement(lines, start) {
  let end = start + 1;
  while (lines[end - 1].endsWith('{')) {
    while (depthOf(lines[end]) > depthOf(lines[start])) end++;
    end++;
  }
  return end;
}

function* withoutStatement(lines, start) {
  if (lines[start].trimStart().startsWith('}')) return;
  const end = endOfStatement(lines, start);
  const replace = (kept) => [...lines.slice(0, start), ...kept, ...lines.slice(end)];
  yield replace([]);
  if (end === start + 1) return;
  const inner = lines.slice(start + 1, end).filter((line) => depthOf(line) > depthOf(lines[start]));
  yield replace(inner.map((line) => line.slice(2)));
}

function* withoutSubexpression(lines, index) {
  const line = lines[index];
  const opened = [];
  const groups = [];
  for (let i = 0; i < line.length; i++) {
    if (line[i] === '(') opened.push(i);
    if (line[i] === ')' && opened.length > 0) groups.push([opened.pop(), i + 1]);
  }
  for (const [start, end] of groups.reverse()) {
    const parts = groups.filter(([from, to]) => from > start && to < end).slice(0, 2);
    for (const text of ['(1)', ...parts.map(([from, to]) => line.slice(from, to))]) {
      if (text.length >= end - start) continue;
      yield lines.map((old, i) => (i === index ? line.slice(0, start) + text + line.slice(end) : old));
    }
  }
}

function reduce(program, showsFault) {
  let lines = program;
  for (const variants of [withoutStatement, withoutStatement, withoutSubexpression, withoutStatement]) {
    for (let index = 1; index < lines.length; index++) {
      for (const variant of variants(lines, index)) {
        if (!showsFault(variant)) continue;
        lines = variant;
        index--;
        break;
      }
    }
  }
  return lines;
}

module.exports = { reduce };
