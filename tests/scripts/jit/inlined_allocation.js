// Collections inside small hot calls keep, and move, all that their callers hold.

class Link {
  constructor(value, next) {
    this.value = value;
    this.padding = new Array(4000).fill(next);
    this.next = next;
  }
}
const box = (value) => ({ value });
const prepend = (held, list) => {
  const text = `${held.value}`;
  const link = new Link(box(held.value + 0.5), list);
  link.padding = text;
  return link;
};

function build() {
  const first = box(-1);
  let list = null;
  let half = 0.5;
  for (let i = 0; i < 600; i++) {
    const held = box(i);
    list = prepend(held, list);
    half += held.value + first.value;
  }
  return { list, half };
}

const { list, half } = build();
let [sum, matching] = [0, 0];
for (let link = list; link; link = link.next) {
  sum += link.value.value;
  if (Number(link.padding) + 0.5 === link.value.value) matching++;
}
console.log(half, sum, matching); // expect: 179100.5 180000 600

// An old object's field takes young objects and numbers by turns.
function storesYoung(old) {
  const put = (value) => { old.value = value; };
  let total = 0;
  for (let i = 0; i < 600; i++) {
    put(i & 1 ? box(i) : i / 4);
    new Link(0, null);
    total += i & 1 ? old.value.value : old.value;
  }
  return total;
}
console.log(storesYoung(list.value)); // expect: 112425
