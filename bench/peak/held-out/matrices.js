// Fits polynomials by least squares, with matrix classes whose every element goes through a method.

class MatrixBase {
  get isSquare() { return this.rows === this.columns; }
  get transposed() { return new Transposed(this); }
  get norm() {
    let sum = 0;
    this.forEach((value) => { sum += value * value; });
    return Math.sqrt(sum);
  }
  forEach(visit) {
    for (let row = 0; row < this.rows; row++) {
      for (let column = 0; column < this.columns; column++) visit(this.at(row, column), row, column);
    }
  }
  map(transform) {
    return Matrix.from(this.rows, this.columns, (row, column) => transform(this.at(row, column), row, column));
  }
  minus(other) { return this.map((value, row, column) => value - other.at(row, column)); }
  times(other) {
    return Matrix.from(this.rows, other.columns, (row, column) => {
      let sum = 0;
      for (let k = 0; k < this.columns; k++) sum += this.at(row, k) * other.at(k, column);
      return sum;
    });
  }
}

class Matrix extends MatrixBase {
  constructor(rows, columns) {
    super();
    this.shape = { rows, columns };
    this.cells = new Float64Array(rows * columns);
  }
  static from(rows, columns, valueAt) {
    const matrix = new Matrix(rows, columns);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) matrix.put(row, column, valueAt(row, column));
    }
    return matrix;
  }
  get rows() { return this.shape.rows; }
  get columns() { return this.shape.columns; }
  indexOf(row, column) {
    if (row >= this.rows || column >= this.columns) throw new RangeError(`no cell ${row}, ${column}`);
    return row * this.columns + column;
  }
  at(row, column) { return this.cells[this.indexOf(row, column)]; }
  put(row, column, value) { this.cells[this.indexOf(row, column)] = value; }
  addRow(from, to, factor) {
    for (let column = 0; column < this.columns; column++) {
      this.put(to, column, this.at(to, column) + factor * this.at(from, column));
    }
  }
}

class Transposed extends MatrixBase {
  constructor(source) {
    super();
    this.source = source;
  }
  get rows() { return this.source.columns; }
  get columns() { return this.source.rows; }
  at(row, column) { return this.source.at(column, row); }
}

// Gauss-Jordan elimination. The matrices here are positive definite, so no pivot is zero.
function solve(coefficients, constants) {
  if (!coefficients.isSquare) throw new RangeError('the system is not square');
  const [left, right] = [coefficients, constants].map((matrix) => matrix.map((value) => value));
  for (let pivot = 0; pivot < left.rows; pivot++) {
    for (let row = 0; row < left.rows; row++) {
      if (row === pivot) continue;
      const factor = -left.at(row, pivot) / left.at(pivot, pivot);
      for (const matrix of [left, right]) matrix.addRow(pivot, row, factor);
    }
  }
  return right.map((value, row) => value / left.at(row, row));
}

function chebyshev(degree, x) {
  let [current, next] = [1, x];
  for (let i = 0; i < degree; i++) [current, next] = [next, 2 * x * next - current];
  return current;
}

function work() {
  const random = seededRandom(9);
  const points = Array.from({ length: 200 }, () => 2 * random() - 1).map((x) => ({ x, y: Math.abs(x) + random() / 20 }));
  const observed = Matrix.from(points.length, 1, (row) => points[row].y);
  return [6, 12, 18, 24].map((terms) => {
    const design = Matrix.from(points.length, terms, (row, degree) => chebyshev(degree, points[row].x));
    const weights = solve(design.transposed.times(design), design.transposed.times(observed));
    return design.times(weights).minus(observed).norm;
  });
}
