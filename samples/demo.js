// A program worth profiling: it makes up a web server's log, parses it, and reports on it.
// Most of its time goes to one needlessly slow step. `make demo` shows which.

let seed = 1;
function randomBelow(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

const pick = (items) => items[randomBelow(items.length)];

const SECTIONS = ['products', 'accounts', 'articles', 'downloads', 'search', 'support'];
const PAGES = ['overview', 'details', 'history', 'settings', 'reviews', 'pictures', 'compare'];

function makeLine() {
  const path = `/${pick(SECTIONS)}/${pick(PAGES)}`;
  if (randomBelow(12) > 0) return `GET ${path} 200 ${randomBelow(900)}ms`;
  const typo = 1 + randomBelow(path.length - 1);
  return `GET ${path.slice(0, typo)}${path.slice(typo + 1)} 404 ${randomBelow(20)}ms`;
}

function parseLine(line) {
  const [, method, path, status, time] = /^(\w+) (\S+) (\d{3}) (\d+)ms$/.exec(line);
  return { method, path, status: Number(status), milliseconds: Number(time) };
}

function editDistance(from, to) {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const change = from[row - 1] === to[column - 1] ? 0 : 1;
      current.push(Math.min(above[column] + 1, current[column - 1] + 1, above[column - 1] + change));
    }
    above = current;
  }
  return above[to.length];
}

class Traffic {
  #timesByPath = new Map();
  #notFound = [];

  add({ path, status, milliseconds }) {
    if (status === 404) this.#notFound.push(path);
    else if (this.#timesByPath.has(path)) this.#timesByPath.get(path).push(milliseconds);
    else this.#timesByPath.set(path, [milliseconds]);
  }

  slowestPage() {
    const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
    const pages = [...this.#timesByPath].map(([path, times]) => ({ path, median: median(times) }));
    return pages.reduce((slowest, page) => (page.median > slowest.median ? page : slowest));
  }

  // The same few hundred paths come up again and again, and each is compared with every page.
  countTypos() {
    const pages = [...this.#timesByPath.keys()];
    return this.#notFound.filter((path) => pages.some((page) => editDistance(path, page) === 1)).length;
  }
}

const traffic = new Traffic();
const lines = Array.from({ length: 40000 }, makeLine);
for (const line of lines) traffic.add(parseLine(line));

const { path, median } = traffic.slowestPage();
console.log(`${lines.length} requests, ${traffic.countTypos()} of them typos`);
console.log(`The slowest page is ${path}, at a median of ${median} ms`);
