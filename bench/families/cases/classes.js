class Shape {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  area() { return 1; }
  get reach() { return this.x + this.y; }
}

class Square extends Shape {
  constructor(x, y, side) {
    super(x, y);
    this.side = side;
  }
  area() { return super.area() * this.side * this.side; }
}

class Account {
  #balance = 0;
  history = null;
  #credit(amount) { this.#balance += amount; }
  deposit(amount) {
    this.#credit(amount);
    return this.#balance;
  }
}

const cases = {
  'inheritance': (n) => () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      const shape = new Square(i, 1, 3);
      if (shape instanceof Shape) sum += shape.area() + shape.reach;
    }
    return sum;
  },
  'fields and private members': (n) => () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += new Account().deposit(i);
    return sum;
  },
  'ids from a static counter': (n) => {
    class Entity {
      static created = 0;
      id = Entity.created++;
    }
    class Player extends Entity {}
    return () => {
      Entity.created = 0;
      let last;
      for (let i = 0; i < n; i++) last = new Player();
      return last.id;
    };
  },
};
