// A cycle is found at any depth, and a value that merely appears twice is none.
function nest(depth, innermost) {
  for (let i = 0; i < depth; i++) innermost = [innermost];
  return innermost;
}
for (const depth of [1, 63, 64, 200]) {
  const ring = [];
  ring.push(nest(depth, ring));
  try {
    JSON.stringify(nest(depth, ring));
  } catch (error) {
    console.log(error.name, JSON.stringify(nest(depth, Array(2).fill(nest(3, 0)))).length - 2 * depth);
  }
}
// expect: TypeError 17
// expect: TypeError 17
// expect: TypeError 17
// expect: TypeError 17
