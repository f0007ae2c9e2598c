// Writes a snapshot of a heap with sharing, cycles, a list, closures and collections.
class Vertex {
  neighbours = [];
  constructor(index) {
    this.label = `vertex é€ "${index}"`;
  }
}
class Link {
  constructor(next, item) {
    this.next = next;
    this.item = item;
  }
}
class Captured {
  bytes = new Uint8Array(1000);
}
class Registry {
  byLabel = new Map();
  callbacks = [];
  list = null;
}

function fill(registry) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const vertices = Array.from({ length: 2000 }, (_, index) => new Vertex(index));
  for (const vertex of vertices) {
    for (let count = below(4); count > 0; count--) vertex.neighbours.push(vertices[below(vertices.length)]);
    if (below(20) === 0) registry.byLabel.set(vertex.label, vertex);
    if (below(20) === 0) registry.list = new Link(registry.list, vertex);
  }
  return registry;
}
const capture = (captured) => () => captured;

globalThis.registry = fill(new Registry());
for (let i = 0; i < 50; i++) globalThis.registry.callbacks.push(capture(new Captured()));
// A page has no `require`. There the test takes the snapshot.
if (typeof require === 'function') require('node:v8').writeHeapSnapshot(process.argv[2]);
