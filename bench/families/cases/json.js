const smallSize = 200;

const records = (n) => randomWords(n).map((name, id) => (
  {id, name, price: id / 4, tags: ['new', name], owner: {active: id % 2 === 0, note: 'a "b"\n'}}));

const cases = {
  'parse': (n) => {
    const text = JSON.stringify(records(n));
    return () => JSON.parse(text)[n - 1].name;
  },
  'stringify': (n) => {
    const value = records(n);
    return () => JSON.stringify(value).length;
  },
};
