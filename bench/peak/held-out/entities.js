// A game's entities, components and systems, with events between them.

class Transform {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  isNear({ x, y }, reach) { return Math.abs(x - this.x) + Math.abs(y - this.y) < reach; }
}

class Motion {
  constructor(dx, dy) {
    this.dx = dx;
    this.dy = dy;
  }
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Health {
  #points;
  constructor(most) {
    this.most = most;
    this.#points = most;
  }
  get points() { return this.#points; }
  set points(value) { this.#points = clamp(value, 0, this.most); }
  get isAlive() { return this.points > 0; }
}

class Hazard {
  constructor(reach, damage) {
    this.reach = reach;
    this.damage = damage;
  }
}

class Emitter {
  #listeners = new Map();
  on(event, listener) { this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]); }
  emit(event, ...details) { this.#listeners.get(event)?.forEach((listener) => listener(...details)); }
}

class World extends Emitter {
  entities = [];
  spawn(components) { this.entities.push({ id: this.entities.length, ...components }); }
  having(...names) { return this.entities.filter((entity) => names.every((name) => name in entity)); }
}

class System {
  constructor(world, ...needs) {
    this.world = world;
    this.members = world.having(...needs);
  }
  run(seconds) {
    for (const entity of this.members) this.update(entity, seconds);
  }
}

const wrap = (value, size) => value - Math.floor(value / size) * size;

class Movement extends System {
  constructor(world) { super(world, 'transform', 'motion'); }
  update({ transform, motion }, seconds) {
    transform.x = wrap(transform.x + motion.dx * seconds, 100);
    transform.y = wrap(transform.y + motion.dy * seconds, 100);
  }
}

class Healing extends System {
  constructor(world) { super(world, 'health'); }
  update({ health }, seconds) {
    if (health.isAlive) health.points += 1.5 * seconds;
  }
}

class Harm extends System {
  constructor(world) {
    super(world, 'transform', 'health');
    this.sources = world.having('transform', 'hazard');
  }
  update(entity, seconds) {
    if (!entity.health.isAlive) return;
    for (const { transform, hazard: { reach, damage } } of this.sources) {
      if (transform.isNear(entity.transform, reach)) this.world.emit('hurt', entity, damage * seconds);
    }
  }
}

function work() {
  const random = seededRandom(8);
  const world = new World();
  for (let i = 0; i < 400; i++) {
    const transform = new Transform(100 * random(), 100 * random());
    const motion = new Motion(20 * random() - 10, 20 * random() - 10);
    if (i % 50 === 0) world.spawn({ transform, motion, hazard: new Hazard(8 + 10 * random(), 30) });
    else if (i % 5 === 0) world.spawn({ transform, health: new Health(80) });
    else world.spawn({ transform, motion, health: new Health(50) });
  }
  let harmDone = 0;
  world.on('hurt', ({ health }, amount) => { health.points -= amount; });
  world.on('hurt', (entity, amount) => { harmDone += amount; });
  const systems = [Movement, Harm, Healing].map((Kind) => new Kind(world));
  for (let frame = 0; frame < 80; frame++) systems.forEach((system) => system.run(1 / 30));
  return world.having('health').reduce((sum, { health }) => sum + health.points, harmDone);
}
