const cases = {
  'indexed loops': (n) => () => {
    const bytes = new Uint8Array(n);
    const doubles = new Float64Array(n);
    let sum = 0;
    for (let i = 0; i < bytes.length; i++) bytes[i] = i * 7;
    for (let i = 0; i < doubles.length; i++) sum += doubles[i] = bytes[i] / 2;
    return sum;
  },
  'set, subarray and fill': (n) => {
    const source = new Int32Array(randomIntegers(n + 16));
    const target = new Int32Array(n + 16);
    return () => {
      for (let i = 0; i < n; i++) target.fill(0, i, i + 4).set(source.subarray(i, i + 16), i);
      return target[n];
    };
  },
  'many small ones': (n) => () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += new Float32Array([i & 255, 1, 2]).slice(0, 2)[0];
    return sum;
  },
  'DataView': (n) => {
    const view = new DataView(new ArrayBuffer(n + 8));
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        view.setUint32(i, i);
        sum += view.getUint16(i + 2, true);
      }
      return sum;
    };
  },
  'packing records with a DataView': (n) => {
    const view = new DataView(new ArrayBuffer(n * 6));
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        view.setUint32(i * 6, i);
        view.setInt16(i * 6 + 4, -i, true);
        sum += view.getUint16(i * 6 + 3);
      }
      return sum;
    };
  },
  'scratch buffers beside live objects': (n) => {
    const live = Array.from({length: n}, (_, id) => ({id}));
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i += 1000) sum += new Uint8Array(1 << 19).length + live[i].id;
      return sum;
    };
  },
};
