// Reports on a shop's orders with chains of map, filter and reduce.

class Line {
  constructor(product, quantity) {
    this.product = product;
    this.quantity = quantity;
  }
  get amount() { return this.product.price * this.quantity; }
  get weight() { return this.product.weight * this.quantity; }
}

const sumOf = (items, valueOf) => items.reduce((sum, item) => sum + valueOf(item), 0);

class Order {
  constructor(id, region, lines, discount) {
    this.id = id;
    this.region = region;
    this.lines = lines;
    this.discount = discount;
  }
  get subtotal() { return sumOf(this.lines, (line) => line.amount); }
  get isHeavy() { return this.lines.some(({ weight }) => weight > 12); }
  get shipping() { return this.isHeavy ? 14.5 : 4.25; }
  get total() { return this.subtotal * (1 - this.discount) + this.shipping; }
}

class Summary {
  count = 0;
  mean = 0;
  highest = -Infinity;
  add(value) {
    this.count++;
    this.mean += (value - this.mean) / this.count;
    this.highest = Math.max(this.highest, value);
    return this;
  }
}

const pipe = (...stages) => (input) => stages.reduce((value, stage) => stage(value), input);
const between = (low, high) => (value) => value >= low && value < high;
const toCents = (amount) => Math.round(amount * 100) / 100;
const withTax = (rate) => (amount) => amount * (1 + rate);

function summarizeBy(items, keyOf, valueOf) {
  const summaries = new Map();
  items.forEach((item) => {
    const key = keyOf(item);
    if (!summaries.has(key)) summaries.set(key, new Summary());
    summaries.get(key).add(valueOf(item));
  });
  return [...summaries].map(([key, { mean, highest }]) => `${key} ${toCents(mean)} ${toCents(highest)}`);
}

function makeOrders(count) {
  const random = seededRandom(7);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const products = Array.from({ length: 60 }, () => ({
    category: pick(['tools', 'books', 'garden', 'toys']), price: 1 + 80 * random(), weight: 4 * random(),
  }));
  return Array.from({ length: count }, (_, id) => new Order(
    id, pick(['north', 'south', 'east', 'west']),
    Array.from({ length: 1 + (id % 6) }, () => new Line(pick(products), pick([1, 1, 2, 3, 5]))),
    pick([0, 0, 0.05, 0.2])));
}

const orders = makeOrders(5000);

function work() {
  const charge = pipe(withTax(0.19), toCents);
  const isOrdinary = between(20, 700);
  const invoices = orders
    .filter((order) => isOrdinary(order.subtotal))
    .map(({ id, region, total }) => ({ id, region, due: charge(total) }));
  const discountedLines = orders.filter(({ discount }) => discount > 0.1).flatMap(({ lines }) => lines);
  const jumps = invoices
    .map(({ due }, i) => [due, invoices[i - 1]?.due ?? due])
    .filter(([due, before]) => due > 2 * before)
    .reduce((summary, [due, before]) => summary.add(due - before), new Summary());
  return [
    ...summarizeBy(invoices, ({ region }) => region, ({ due }) => due),
    ...summarizeBy(discountedLines, (line) => line.product.category, (line) => line.amount),
    jumps.mean,
    invoices.findIndex(({ id, due }) => id > 4000 && due > 600),
    orders.every(({ lines }) => lines.length > 0),
  ];
}
