setTimeout((a, b) => console.log("timeout", a, b), 1, "x", "y");
clearTimeout(setTimeout(() => console.log("cancelled"), 1));
setTimeout(() => {
  Promise.resolve().then(() => console.log("a timer's job"));
  let turns = 0;
  const interval = setInterval(() => {
    console.log("interval", ++turns);
    if (turns === 2) clearInterval(interval);
  }, 1);
}, 2);
queueMicrotask(() => console.log("microtask"));
Promise.resolve().then(() => console.log("reaction"));
console.log("script");
// expect: script
// expect: microtask
// expect: reaction
// expect: timeout x y
// expect: a timer's job
// expect: interval 1
// expect: interval 2
