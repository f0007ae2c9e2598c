// Random regular expressions, and statements that try them on random subjects in every way.
'use strict';

const LETTERS = ['a', 'a', 'b', 'b', 'c', 'A', ' ', '1', '\n', '\u00e9'];
const WIDE_LETTERS = [...LETTERS, '\u20ac', '\u00c9', '\u017f'];
const CHARACTERS = ['a', 'a', 'a', 'b', 'b', 'c', 'A', ' ', '1', 'ab', 'abc', '\\n', '\\u00e9', '\\u20ac', '.', '.',
  '\\w', '\\W', '\\d', '\\s', '\\S', '[ab]', '[^a]', '[a-c1]', '[^\\s\\d]', '[^]', '[\\u00c9-\\u20ac]'];
const QUANTIFIERS = ['*', '*', '+', '+', '?', '{2}', '{0,2}', '{1,3}', '{2,}'];

function pattern(random) {
  let groups = 0;
  const atom = (depth) => random.choose([
    [8, () => random.pick(CHARACTERS)],
    [depth > 0 ? 2 : 0, () => `(${groups++ === 1 ? '?<name>' : ''}${alternatives(depth - 1)})`],
    [depth > 0 ? 2 : 0, () => `(?:${alternatives(depth - 1)})`],
    [groups > 0 ? 1 : 0, () => `(?:\\${random.between(1, groups)})`],
  ]);
  const term = (depth) => random.choose([
    [8, () => atom(depth)],
    [6, () => atom(depth) + random.pick(QUANTIFIERS) + (random.oneIn(4) ? '?' : '')],
    [1, () => random.pick(['^', '$', '\\b', '\\B'])],
    [depth > 0 ? 1 : 0, () => `(?${random.pick(['=', '!', '<=', '<!'])}${alternatives(depth - 1)})`],
  ]);
  const sequence = (depth) => random.times(random.oneIn(10) ? 0 : 1, 3, () => term(depth)).join('');
  const alternatives = (depth) => random.times(1, random.oneIn(2) ? 1 : 3, () => sequence(depth)).join('|');
  const flags = [...'gimsuy'].filter((flag) => random.oneIn(flag === 'g' ? 2 : 6)).join('');
  return `/${alternatives(2) || '(?:)'}/${flags}`;
}

// Short, so that a pattern that takes exponential time still ends soon.
function subject(random) {
  const letters = random.oneIn(3) ? WIDE_LETTERS : LETTERS;
  return JSON.stringify(random.times(0, 9, () => random.pick(letters)).join(''));
}

function patternStatements(random) {
  return random.times(6, 6, () => {
    const subjects = random.times(4, 4, () => subject(random)).join(', ');
    return `tryPattern(${pattern(random)}, [${subjects}]);`;
  });
}

module.exports = { patternStatements };
