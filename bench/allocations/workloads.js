// Programs that do little but allocate. usage: workloads.js NAME [REPEATS]

let sink;

function tree(depth) {
  return depth === 0 ? {left: null, right: null} : {left: tree(depth - 1), right: tree(depth - 1)};
}

const workloads = {
  nothing() {},
  objects() {
    for (let i = 0; i < 4e7; i++) sink = {x: i, y: i};
  },
  trees() {
    for (let i = 0; i < 300; i++) sink = tree(14);
  },
  strings() {
    for (let i = 0; i < 1e6; i++) sink = `item ${i} of many`.toUpperCase().split(' ');
  },
  tables() {
    for (let round = 0; round < 20; round++) {
      sink = new Map();
      for (let i = 0; i < 1e5; i++) sink.set(i, [i]);
    }
  },
};

const [name, repeats = 1] = process.argv.slice(2);
for (let i = 0; i < repeats; i++) workloads[name]();
