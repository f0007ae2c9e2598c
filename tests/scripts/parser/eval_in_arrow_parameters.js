// An arrow's head is first parsed as an expression. An eval in it leaves nothing of that behind.
function outer() {
  var x = "outside";
  const arrow = (a = eval("var x = 'inside'"), b = eval("x")) => b;
  return [arrow(), x, eval("var y = 1; y")];
}
console.log(outer().join()); // expect: inside,outside,1
