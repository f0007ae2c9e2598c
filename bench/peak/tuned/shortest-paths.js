// Finds routes on a road map with A*, using a binary heap that takes a comparator.

class PriorityQueue {
  #items = [];
  #compare;
  constructor(compare) { this.#compare = compare; }
  get size() { return this.#items.length; }
  get isEmpty() { return this.size === 0; }
  #precedes(i, j) { return this.#compare(this.#items[i], this.#items[j]) < 0; }
  #swap(i, j) {
    const items = this.#items;
    [items[i], items[j]] = [items[j], items[i]];
  }
  push(item) {
    let index = this.#items.push(item) - 1;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (!this.#precedes(index, parent)) break;
      this.#swap(index, parent);
      index = parent;
    }
  }
  pop() {
    this.#swap(0, this.size - 1);
    const first = this.#items.pop();
    for (let index = 0, child = 1; child < this.size; index = child, child = 2 * child + 1) {
      if (child + 1 < this.size && this.#precedes(child + 1, child)) child++;
      if (!this.#precedes(child, index)) break;
      this.#swap(index, child);
    }
    return first;
  }
}

class Town {
  roads = [];
  constructor(id, x, y) {
    this.id = id;
    this.x = x;
    this.y = y;
  }
  distanceTo({ x, y }) {
    const [dx, dy] = [x - this.x, y - this.y];
    return Math.sqrt(dx * dx + dy * dy);
  }
  connect(other, slowness) {
    const cost = this.distanceTo(other) * slowness;
    this.roads.push({ to: other, cost });
    other.roads.push({ to: this, cost });
  }
}

class Route {
  constructor(town, cost, remaining, previous = null) {
    this.town = town;
    this.cost = cost;
    this.remaining = remaining;
    this.previous = previous;
  }
  get estimate() { return this.cost + this.remaining; }
  *[Symbol.iterator]() {
    for (let route = this; route; route = route.previous) yield route.town;
  }
}

const ascending = (keyOf) => (a, b) => keyOf(a) - keyOf(b);

function findRoute(towns, start, goal) {
  const best = new Float64Array(towns.length).fill(Infinity);
  const open = new PriorityQueue(ascending((route) => route.estimate));
  open.push(new Route(start, 0, start.distanceTo(goal)));
  while (!open.isEmpty) {
    const route = open.pop();
    if (route.town === goal) return route;
    for (const { to, cost } of route.town.roads) {
      const total = route.cost + cost;
      if (total >= best[to.id]) continue;
      best[to.id] = total;
      open.push(new Route(to, total, to.distanceTo(goal), route));
    }
  }
  return null;
}

function makeTowns(side) {
  const random = seededRandom(5);
  const towns = Array.from({ length: side * side },
    (_, id) => new Town(id, (id % side) + random() / 2, Math.floor(id / side) + random() / 2));
  towns.forEach((town, id) => {
    if (id % side > 0) town.connect(towns[id - 1], 1 + 3 * random());
    if (id >= side) town.connect(towns[id - side], 1 + 3 * random());
  });
  return towns;
}

const roadMap = makeTowns(50);

function work() {
  const random = seededRandom(6);
  const anyTown = () => roadMap[Math.floor(random() * roadMap.length)];
  let total = 0;
  for (let i = 0; i < 12; i++) {
    const route = findRoute(roadMap, anyTown(), anyTown());
    total += route.cost + [...route].length;
  }
  return total;
}
