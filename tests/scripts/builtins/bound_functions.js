// A bound function has its own name and length, and passes `new` and `instanceof` on.
function Point(x, y) {
  this.text = `${x},${y},${new.target === Point}`;
}
const OnAxis = Point.bind(null, 0);
console.log(OnAxis.name, OnAxis.length, OnAxis.bind().name, 'prototype' in OnAxis);
console.log(new OnAxis(5).text, new Point() instanceof OnAxis);
const self = {};
Point.bind(self, 1).bind({}, 2)(3);
console.log(self.text);
console.log(String(OnAxis), String(Math.max));
console.log(Math.max.apply(null, [1, , 3]), Math.max.apply(null, {length: 2, 0: 4, 1: 5}));

// expect: bound Point 1 bound bound Point false
// expect: 0,5,true true
// expect: 1,2,false
// expect: function () { [native code] } function max() { [native code] }
// expect: NaN 5
