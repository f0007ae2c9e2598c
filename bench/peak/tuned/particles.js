// Particles in a box, pushed by forces. Every step makes many short-lived vectors.

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  static get zero() { return new Vector(0, 0); }
  get lengthSquared() { return this.dot(this); }
  get length() { return Math.sqrt(this.lengthSquared); }
  plus({ x, y }) { return new Vector(this.x + x, this.y + y); }
  minus({ x, y }) { return new Vector(this.x - x, this.y - y); }
  times(factor) { return new Vector(this.x * factor, this.y * factor); }
  dot(other) { return this.x * other.x + this.y * other.y; }
  limit(longest) {
    const { length } = this;
    return length > longest ? this.times(longest / length) : this;
  }
}

class Particle {
  constructor(position, velocity, mass) {
    this.position = position;
    this.velocity = velocity;
    this.mass = mass;
    this.age = 0;
  }
  get energy() { return 0.5 * this.mass * this.velocity.lengthSquared; }
  advance(force, seconds) {
    this.velocity = this.velocity.plus(force.times(seconds / this.mass)).limit(40);
    this.position = this.position.plus(this.velocity.times(seconds));
    this.age += seconds;
  }
}

class Gravity {
  constructor(pull) { this.pull = pull; }
  forceOn(particle) { return this.pull.times(particle.mass); }
}

class Drag {
  constructor(coefficient) { this.coefficient = coefficient; }
  forceOn({ velocity }) { return velocity.times(-this.coefficient * velocity.length); }
}

class Attractor {
  constructor(center, strength) {
    this.center = center;
    this.strength = strength;
  }
  forceOn(particle) {
    const offset = this.center.minus(particle.position);
    return offset.times(this.strength / (offset.lengthSquared + 1));
  }
}

const reflect = (place, speed, size) =>
  (place < 0 || place > size ? [Math.min(Math.max(place, 0), size), -0.9 * speed] : [place, speed]);

class Box {
  particles = [];
  constructor(size, fields) {
    this.size = size;
    this.fields = fields;
  }
  get energy() { return this.particles.reduce((sum, particle) => sum + particle.energy, 0); }
  bounce({ position, velocity }) {
    [position.x, velocity.x] = reflect(position.x, velocity.x, this.size);
    [position.y, velocity.y] = reflect(position.y, velocity.y, this.size);
  }
  step(seconds) {
    for (const particle of this.particles) {
      let force = Vector.zero;
      for (const field of this.fields) force = force.plus(field.forceOn(particle));
      particle.advance(force, seconds);
      this.bounce(particle);
    }
  }
}

function work() {
  const random = seededRandom(1);
  const randomVector = (scale) => new Vector(random() * scale, random() * scale);
  const box = new Box(100, [
    new Gravity(new Vector(0.1, -9.8)), new Drag(0.01),
    new Attractor(randomVector(100), 300), new Attractor(randomVector(100), -120),
  ]);
  for (let i = 0; i < 300; i++) box.particles.push(new Particle(randomVector(100), randomVector(9), 1 + random()));
  for (let i = 0; i < 50; i++) box.step(0.05);
  return box.energy;
}
