// A persistent sorted map, as a balanced tree that copies the path to each change.

class Empty {
  get height() { return 0; }
  get size() { return 0; }
  find() { return undefined; }
  insert(key, value) { return new Branch(key, value, this, this); }
  fold(combine, initial) { return initial; }
}

class Branch {
  constructor(key, value, left, right) {
    this.key = key;
    this.value = value;
    this.left = left;
    this.right = right;
    this.height = 1 + Math.max(left.height, right.height);
    this.size = 1 + left.size + right.size;
  }
  get tilt() { return this.right.height - this.left.height; }
  with({ value = this.value, left = this.left, right = this.right }) {
    return new Branch(this.key, value, left, right);
  }
  rotateLeft() { return this.right.with({ left: this.with({ right: this.right.left }) }); }
  rotateRight() { return this.left.with({ right: this.with({ left: this.left.right }) }); }
  balance() {
    const { tilt, left, right } = this;
    if (tilt > 1) return (right.tilt < 0 ? this.with({ right: right.rotateRight() }) : this).rotateLeft();
    if (tilt < -1) return (left.tilt > 0 ? this.with({ left: left.rotateLeft() }) : this).rotateRight();
    return this;
  }
  find(key, compare) {
    const order = compare(key, this.key);
    return order === 0 ? this.value : (order < 0 ? this.left : this.right).find(key, compare);
  }
  insert(key, value, compare) {
    const order = compare(key, this.key);
    if (order === 0) return this.with({ value });
    if (order < 0) return this.with({ left: this.left.insert(key, value, compare) }).balance();
    return this.with({ right: this.right.insert(key, value, compare) }).balance();
  }
  fold(combine, initial) {
    return this.right.fold(combine, combine(this.left.fold(combine, initial), this.value, this.key));
  }
}

class SortedMap {
  #root;
  #compare;
  constructor(compare, root = new Empty()) {
    this.#compare = compare;
    this.#root = root;
  }
  get size() { return this.#root.size; }
  get(key, fallback) { return this.#root.find(key, this.#compare) ?? fallback; }
  set(key, value) { return new SortedMap(this.#compare, this.#root.insert(key, value, this.#compare)); }
  update(key, fallback, change) { return this.set(key, change(this.get(key, fallback))); }
  fold(combine, initial) { return this.#root.fold(combine, initial); }
  [Symbol.iterator]() {
    const path = [];
    const descend = (from) => {
      for (let node = from; node instanceof Branch; node = node.left) path.push(node);
    };
    descend(this.#root);
    return {
      next() {
        if (path.length === 0) return { value: undefined, done: true };
        const { key, value, right } = path.pop();
        descend(right);
        return { value: [key, value], done: false };
      },
    };
  }
}

function work() {
  const random = seededRandom(10);
  const versions = [];
  let balances = new SortedMap((a, b) => a - b);
  for (let i = 0; i < 5000; i++) {
    const amount = 200 * random() - 100;
    balances = balances.update(Math.floor(random() * 1500), 0, (balance) => balance + amount);
    if (i % 500 === 0) versions.push(balances);
  }
  let drift = 0;
  for (const version of versions) {
    for (const [account, balance] of version) drift += Math.abs(balances.get(account, 0) - balance);
  }
  return [balances.size, drift, balances.fold((sum, balance) => sum + balance, 0)];
}
