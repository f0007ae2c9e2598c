// Casts rays at spheres and planes, with shadows and reflections.

class Vec3 {
  constructor(x = 0, y = 0, z = 0) {
    this.x = x;
    this.y = y;
    this.z = z;
  }
  get length() { return Math.sqrt(this.dot(this)); }
  get unit() { return this.scale(1 / this.length); }
  add(v) { return new Vec3(this.x + v.x, this.y + v.y, this.z + v.z); }
  subtract(v) { return new Vec3(this.x - v.x, this.y - v.y, this.z - v.z); }
  multiply(v) { return new Vec3(this.x * v.x, this.y * v.y, this.z * v.z); }
  scale(k) { return new Vec3(this.x * k, this.y * k, this.z * k); }
  dot(v) { return this.x * v.x + this.y * v.y + this.z * v.z; }
  reflect(normal) { return this.subtract(normal.scale(2 * this.dot(normal))); }
}

class Ray {
  constructor(origin, direction) {
    this.origin = origin;
    this.direction = direction;
  }
  at(distance) { return this.origin.add(this.direction.scale(distance)); }
}

class Shape {
  constructor({ colorAt, shine = 0 }) {
    this.colorAt = colorAt;
    this.shine = shine;
  }
}

class Sphere extends Shape {
  constructor(center, radius, material) {
    super(material);
    this.center = center;
    this.radius = radius;
  }
  normalAt(point) { return point.subtract(this.center).unit; }
  distanceAlong({ origin, direction }) {
    const offset = this.center.subtract(origin);
    const nearest = offset.dot(direction);
    const gap = this.radius * this.radius - offset.dot(offset) + nearest * nearest;
    return gap < 0 ? Infinity : nearest - Math.sqrt(gap);
  }
}

class Plane extends Shape {
  constructor(normal, offset, material) {
    super(material);
    this.normal = normal;
    this.offset = offset;
  }
  normalAt() { return this.normal; }
  distanceAlong({ origin, direction }) {
    const slope = this.normal.dot(direction);
    return slope < 0 ? -(this.normal.dot(origin) + this.offset) / slope : Infinity;
  }
}

const EPSILON = 1e-6;
const SKY = new Vec3(0.2, 0.3, 0.5);
const solid = (color) => () => color;
const checkered = (even, odd) => ({ x, z }) => ((Math.floor(x) + Math.floor(z)) & 1 ? odd : even);

class Scene {
  constructor(shapes, lights) {
    this.shapes = shapes;
    this.lights = lights;
  }
  firstHit(ray) {
    let hit = null;
    for (const shape of this.shapes) {
      const distance = shape.distanceAlong(ray);
      if (distance > EPSILON && distance < (hit?.distance ?? Infinity)) hit = { shape, distance };
    }
    return hit;
  }
  lightAt(point, normal) {
    return this.lights.reduce((sum, { position, color }) => {
      const toLight = position.subtract(point).unit;
      const facing = toLight.dot(normal);
      return facing <= 0 || this.firstHit(new Ray(point, toLight)) ? sum : sum.add(color.scale(facing));
    }, new Vec3(0.05, 0.05, 0.05));
  }
  trace(ray, bounces) {
    const hit = this.firstHit(ray);
    if (!hit) return SKY;
    const { shape, distance } = hit;
    const point = ray.at(distance);
    const normal = shape.normalAt(point);
    const color = shape.colorAt(point).multiply(this.lightAt(point, normal));
    if (bounces === 0 || shape.shine === 0) return color;
    return color.add(this.trace(new Ray(point, ray.direction.reflect(normal)), bounces - 1).scale(shape.shine));
  }
}

function work() {
  const random = seededRandom(2);
  const randomColor = () => new Vec3(random(), random(), random());
  const spheres = Array.from({ length: 6 }, (_, i) => new Sphere(
    new Vec3(i * 1.3 - 3.2, random() - 0.3, 4 + 3 * random()), 0.5 + random() / 2,
    { colorAt: solid(randomColor()), shine: (i % 3) / 4 }));
  const floor = new Plane(new Vec3(0, 1, 0), 1.5, { colorAt: checkered(randomColor(), randomColor()), shine: 0.2 });
  const lights = [-4.5, 6.5].map((x) => ({ position: new Vec3(x, 8.5, -1.5), color: randomColor() }));
  const scene = new Scene([...spheres, floor], lights);
  const size = 80;
  let total = new Vec3();
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      const direction = new Vec3(column / size - 0.5, 0.5 - row / size, 0.8).unit;
      total = total.add(scene.trace(new Ray(new Vec3(), direction), 3));
    }
  }
  return total.length;
}
