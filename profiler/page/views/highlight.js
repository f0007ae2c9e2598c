// Colours a line of JavaScript or TypeScript. It sees one line at a time, so the middle of a
// template or of a comment without stars is coloured as code.
import { element } from './dom.js';

const KEYWORDS = 'async await break case catch class const continue default delete do else export extends false finally ' +
  'for function if import in instanceof let new null of return static super switch this throw true try typeof ' +
  'undefined var void while yield';

/** Each group's name is a class in page.css. */
const TOKEN = new RegExp([
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:[ /].*|$))/.source,
  /(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`)/.source,
  /(?<![\w$])(?<literal>\d[\w.]*)/.source,
  `(?<![\\w$.])(?<keyword>${KEYWORDS.replaceAll(' ', '|')})(?![\\w$])`,
].join('|'), 'g');

/** @param {string} text */
export function highlight(text) {
  const parts = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    parts.push(text.slice(end, index), element('span', Object.keys(groups).find((name) => groups[name]) ?? '', token));
    end = index + token.length;
  }
  return [...parts, text.slice(end)];
}
