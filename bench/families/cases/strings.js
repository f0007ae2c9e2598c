const cases = {
  'append and read': (n) => () => {
    let text = '';
    for (let i = 0; i < n; i++) text += 'ab' + (i & 7);
    return text.charCodeAt(n);
  },
  'charCodeAt': (n) => {
    const text = randomWords(n).join('').slice(0, n);
    return () => {
      let hash = 0;
      for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
      return hash;
    };
  },
  'consume by slicing': (n) => {
    const text = randomWords(n).join(' ');
    return () => {
      let count = 0;
      // Restarting keeps the cost linear in an engine that copies each slice.
      for (let start = 0; start < text.length; start += 512) {
        for (let rest = text.substring(start, start + 512); rest; rest = rest.slice(8)) count++;
      }
      return count;
    };
  },
  'split and join': (n) => {
    const text = randomWords(n).join(', ');
    return () => text.split(', ').join('-').length;
  },
  'search': (n) => {
    const words = randomWords(n);
    return () => {
      let found = 0;
      for (let i = 0; i < n; i++) {
        found += words[i].indexOf('a') + words[i].startsWith('w1') + words[i].includes('zz');
      }
      return found;
    };
  },
  'case, trim and pad': (n) => {
    const words = randomWords(n);
    return () => {
      let length = 0;
      for (let i = 0; i < n; i++) length += words[i].toUpperCase().padStart(12).trim().length;
      return length;
    };
  },
  'templates of numbers': (n) => () => {
    let length = 0;
    for (let i = 0; i < n; i++) length += `item ${i} costs ${i / 8}`.length;
    return length;
  },
  'prepending and reading': (n) => () => {
    let path = '/', slashes = 0;
    for (let i = 0; i < n; i++) {
      path = (i % 3 === 0 ? '/' : 'x') + path;
      if (path[0] === '/') slashes++;
    }
    return slashes;
  },
  'testing the end of a longer copy': (n) => () => {
    let log = '', blanks = 0;
    for (let i = 0; i < n; i++) {
      log += i % 5 === 0 ? '\n' : 'entry';
      if (`${log}\n`.endsWith('\n\n')) blanks++;
    }
    return blanks;
  },
};
