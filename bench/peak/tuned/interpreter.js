// Runs a small language by visiting its syntax tree, after a second visitor has folded its constants.

class Literal {
  constructor(value) { this.value = value; }
  accept(visitor) { return visitor.visitLiteral(this); }
}

class Variable {
  constructor(name) { this.name = name; }
  accept(visitor) { return visitor.visitVariable(this); }
}

class Compound {
  constructor(...parts) { this.parts = parts; }
  withParts(parts) { return new this.constructor(...parts); }
}

class Binary extends Compound {
  constructor(operator, left, right) {
    super(left, right);
    this.operator = operator;
  }
  get left() { return this.parts[0]; }
  get right() { return this.parts[1]; }
  withParts([left, right]) { return new Binary(this.operator, left, right); }
  accept(visitor) { return visitor.visitBinary(this); }
}

class Assignment extends Compound {
  accept(visitor) { return visitor.visitAssignment(this); }
}

class Conditional extends Compound {
  accept(visitor) { return visitor.visitConditional(this); }
}

class Loop extends Compound {
  accept(visitor) { return visitor.visitLoop(this); }
}

class Block extends Compound {
  accept(visitor) { return visitor.visitBlock(this); }
}

function applyOperator(operator, a, b) {
  switch (operator) {
    case '+': return a + b;
    case '*': return a * b;
    case '/': return a / b;
    case '%': return a % b;
    case '<': return a < b;
    case '==': return a === b;
    default: throw new Error(`unknown operator ${operator}`);
  }
}

class Evaluator {
  #variables = new Map();
  evaluate(node) { return node.accept(this); }
  visitLiteral({ value }) { return value; }
  visitVariable({ name }) { return this.#variables.get(name); }
  visitBinary({ operator, left, right }) {
    return applyOperator(operator, this.evaluate(left), this.evaluate(right));
  }
  visitAssignment({ parts: [target, value] }) { this.#variables.set(target.name, this.evaluate(value)); }
  visitConditional({ parts: [test, yes, no] }) { return this.evaluate(this.evaluate(test) ? yes : no); }
  visitLoop({ parts: [test, body] }) {
    while (this.evaluate(test)) this.evaluate(body);
  }
  visitBlock({ parts }) {
    let last;
    for (const statement of parts) last = this.evaluate(statement);
    return last;
  }
}

class ConstantFolder {
  foldParts(node) { return node.withParts(node.parts.map((part) => part.accept(this))); }
  visitLiteral(node) { return node; }
  visitVariable(node) { return node; }
  visitBinary(node) {
    const folded = this.foldParts(node);
    if (!folded.parts.every((part) => part instanceof Literal)) return folded;
    return new Literal(applyOperator(folded.operator, folded.left.value, folded.right.value));
  }
  visitAssignment(node) { return this.foldParts(node); }
  visitConditional(node) { return this.foldParts(node); }
  visitLoop(node) { return this.foldParts(node); }
  visitBlock(node) { return this.foldParts(node); }
}

const STATEMENTS = { set: Assignment, if: Conditional, while: Loop, do: Block };

function build(form) {
  if (typeof form === 'number') return new Literal(form);
  if (typeof form === 'string') return new Variable(form);
  const [head, ...rest] = form;
  const parts = rest.map(build);
  return head in STATEMENTS ? new STATEMENTS[head](...parts) : new Binary(head, ...parts);
}

// Sums the Collatz steps of each number, divided by that number.
const SOURCE = ['do', ['set', 'start', 1], ['set', 'sum', 0],
  ['while', ['<', 'start', ['*', 10, 20]], ['do',
    ['set', 'n', 'start'],
    ['while', ['<', 1, 'n'], ['do',
      ['set', 'n', ['if', ['==', ['%', 'n', 2], 0], ['/', 'n', 2], ['+', ['*', 'n', ['+', 1, 2]], 1]]],
      ['set', 'sum', ['+', 'sum', ['/', 1, 'start']]]]],
    ['set', 'start', ['+', 'start', 1]]]],
  'sum'];

function work() {
  return new Evaluator().evaluate(build(SOURCE).accept(new ConstantFolder()));
}
