const cases = {
  'test': (n) => {
    const words = randomWords(n);
    return () => {
      let count = 0;
      for (let i = 0; i < n; i++) if (/^w[a-f]\w*\d$/.test(words[i])) count++;
      return count;
    };
  },
  'tokenize with exec': (n) => {
    const text = randomWords(n).join(' = 12.5; ').slice(0, n * 4);
    return () => {
      const token = /\s*(?:([a-z]\w*)|(\d+(?:\.\d+)?)|(\S))/y;
      let names = 0;
      for (let match; (match = token.exec(text));) if (match[1]) names++;
      return names;
    };
  },
  'replace': (n) => {
    const text = randomWords(n).join(' ');
    return () => text.replace(/w(\d)/g, '$1w').replace(/\b[a-z]/g, (c) => c.toUpperCase()).length;
  },
  'split and match': (n) => {
    const text = randomWords(n).join(' ,\t');
    return () => text.split(/\s*,\s*/).length + text.match(/\d+/g).length;
  },
  'a list of keywords': (n) => {
    const keywords = new RegExp(`\\b(?:${randomWords(500).join('|')})\\b`, 'g');
    const text = randomWords(n).join(' ');
    return () => text.match(keywords).length;
  },
  'a pattern for each use': (n) => {
    const words = randomWords(n);
    return () => words.filter((word) => new RegExp(word).test('the word is ' + words[0])).length;
  },
};
