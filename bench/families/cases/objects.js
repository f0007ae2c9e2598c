const record = (i) => ({id: i, name: 'n', x: 1, y: 2, visible: true, parent: null});

const cases = {
  'keys, values and entries': (n) => () => {
    let count = 0;
    for (let i = 0; i < n; i++) {
      const object = record(i);
      count += Object.keys(object).length + Object.values(object)[0] + Object.entries(object).length;
    }
    return count;
  },
  'assign and create': (n) => {
    const base = record(0);
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) sum += Object.assign({}, record(i)).id + Object.create(base).y;
      return sum;
    };
  },
  'for-in with hasOwnProperty': (n) => () => {
    let count = 0;
    for (let i = 0; i < n; i++) {
      const object = record(i);
      for (const key in object) if (object.hasOwnProperty(key) && object[key]) count++;
    }
    return count;
  },
  'as a dictionary': (n) => {
    const words = randomWords(n);
    return () => {
      const table = {};
      let sum = 0;
      for (let i = 0; i < n; i++) table[words[i]] = i;
      for (let i = 0; i < n; i += 2) delete table[words[i]];
      for (let i = 0; i < n; i++) if (words[i] in table) sum += table[words[i]];
      return sum;
    };
  },
  'defineProperty and freeze': (n) => () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      sum += Object.freeze(Object.defineProperty(record(i), 'z', {value: i})).z;
    }
    return sum;
  },
  'Proxy and Reflect': (n) => {
    const proxy = new Proxy(record(1), {get: Reflect.get, set: (o, key, v) => Reflect.set(o, key, v)});
    return () => {
      for (let i = 0; i < n; i++) proxy.x = proxy.y + i;
      return proxy.x;
    };
  },
  'for-in with inherited keys': (n) => {
    const object = Object.assign(Object.create(record(0)), {id: 1, extra: 2});
    return () => {
      let length = 0;
      for (let i = 0; i < n; i++) for (const key in object) length += key.length;
      return length;
    };
  },
  'frozen state, updated by spreading': (n) => () => {
    let state = Object.freeze(record(0));
    for (let i = 0; i < n; i++) if (Object.isFrozen(state)) state = Object.freeze({...state, id: i});
    return state.id;
  },
  'scopes as prototype chains': (n) => {
    const globals = record(0);
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        const frame = Object.create(globals);
        frame.local = i;
        sum += Object.create(frame).local + frame.y;
      }
      return sum;
    };
  },
};
