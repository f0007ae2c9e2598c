// Script code in every tier, recursion deeper than V8 records, and deoptimization.
function descend(depth, work) {
  return depth === 0 ? work() : descend(depth - 1, work) + 1;
}

function area(shape) {
  return shape.width * shape.height;
}

function sumAreas(shapes) {
  let sum = 0;
  for (let i = 0; i < 50000; i++) sum += area(shapes[i % shapes.length]);
  return sum;
}

const shapes = [{ width: 1, height: 2 }];
for (let turn = 0; process.cpuUsage().user < 400000; turn++) {
  descend((turn * 37) % 400, () => sumAreas(shapes));
  if (turn % 50 === 0) shapes.push({ [`extra${turn}`]: 0, width: turn / 3, height: 2 });
}
