// A unit is about 450 bytes of source, which makes the large script 9 MB.
const smallSize = 200;

const unit = (name) => `
// Gathers the items under ${name}.
table.${name} = function (node, options) {
  var found = [], depth = options && options.depth || 0x10;
  for (let i = 0; i < node.children.length; i++) {
    const {kind, text} = node.children[i];
    if (kind === "${name}" || /^[a-z]+$/.test(text)) found.push({kind, at: i * 1.5});
    else switch (depth) { case 0: return null; default: depth -= 1; }
  }
  return found.map((item) => item.at);
};`;

const cases = {
  'a large script': (n) => {
    const source = randomWords(n).map(unit).join('');
    let serial = 0;
    return () => {
      const table = {};
      // The comment keeps an engine from reusing what it compiled before.
      new Function('table', `${source}//${serial++}`)(table);
      return Object.keys(table).length;
    };
  },
};
