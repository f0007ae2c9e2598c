// Parses arithmetic with parser combinators: closures that call closures and return small records.

class Cursor {
  constructor(text, offset = 0) {
    this.text = text;
    this.offset = offset;
  }
  get atEnd() { return this.offset >= this.text.length; }
  get current() { return this.text[this.offset]; }
  advance() { return new Cursor(this.text, this.offset + 1); }
}

const success = (value, rest) => ({ ok: true, value, rest });
const failure = (rest) => ({ ok: false, value: null, rest });

class Parser {
  constructor(run) { this.run = run; }
  map(transform) {
    return new Parser((cursor) => {
      const { ok, value, rest } = this.run(cursor);
      return ok ? success(transform(value), rest) : failure(rest);
    });
  }
  or(other) {
    return new Parser((cursor) => {
      const result = this.run(cursor);
      return result.ok ? result : other.run(cursor);
    });
  }
  repeated(least = 0) {
    return new Parser((cursor) => {
      const values = [];
      let rest = cursor;
      for (let result = this.run(rest); result.ok; result = this.run(rest)) {
        values.push(result.value);
        ({ rest } = result);
      }
      return values.length >= least ? success(values, rest) : failure(rest);
    });
  }
}

const sequence = (...parsers) => new Parser((cursor) => {
  const values = [];
  let rest = cursor;
  for (const parser of parsers) {
    const result = parser.run(rest);
    if (!result.ok) return result;
    values.push(result.value);
    ({ rest } = result);
  }
  return success(values, rest);
});

const satisfying = (test) => new Parser((cursor) =>
  (!cursor.atEnd && test(cursor.current) ? success(cursor.current, cursor.advance()) : failure(cursor)));
const character = (wanted) => satisfying((found) => found === wanted);
const lazy = (find) => new Parser((cursor) => find().run(cursor));
const spaces = character(' ').repeated();
const token = (parser) => sequence(parser, spaces).map(([value]) => value);
const operator = (sign, apply) => token(character(sign)).map(() => apply);
const leftToRight = (operand, operators) => sequence(operand, sequence(operators, operand).repeated())
  .map(([first, others]) => others.reduce((left, [apply, right]) => apply(left, right), first));

const digit = satisfying((found) => found >= '0' && found <= '9').map((found) => found.charCodeAt(0) - 48);
const number = token(digit.repeated(1)).map((digits) => digits.reduce((value, next) => value * 10 + next, 0));
const group = sequence(token(character('(')), lazy(() => sum), token(character(')'))).map(([, value]) => value);
const product = leftToRight(number.or(group),
  operator('*', (a, b) => (a * b) % 1000).or(operator('/', (a, b) => a / (Math.abs(b) + 1))));
const sum = leftToRight(product, operator('+', (a, b) => a + b).or(operator('-', (a, b) => a - b)));

function randomFormula(random, depth) {
  if (depth === 0) return String(Math.floor(random() * 5000));
  const parts = [randomFormula(random, depth - 1), '+-*/'[Math.floor(random() * 4)], randomFormula(random, depth - 1)];
  return random() < 0.5 ? `(${parts.join(' ')})` : parts.join('');
}

const formulas = Array.from({ length: 100 }, (_, seed) => randomFormula(seededRandom(seed), 5));

function work() {
  let total = 0;
  for (const formula of formulas) {
    const { ok, value, rest } = sum.run(new Cursor(formula));
    if (!ok || !rest.atEnd) throw new Error(`cannot parse ${formula}`);
    total += value;
  }
  return total;
}
