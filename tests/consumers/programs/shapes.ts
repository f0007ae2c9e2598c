interface Shape {
  area(): number;
}

class Polygon implements Shape {
  constructor(private corners: number) {}

  area(): number {
    let hash: number = 1;
    for (let i = 0; i < this.corners; i++) hash = (hash * 31 + i) & 0xffff;
    return hash;
  }
}

function measureAll(shapes: Shape[]): number {
  let total: number = 0;
  for (const shape of shapes) total += shape.area();
  return total;
}

console.log(measureAll([new Polygon(3e7), new Polygon(3e7)]));
