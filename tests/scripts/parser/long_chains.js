// Generated code chains operators and `else if` far beyond what recursion could follow.
const n = 50000;
console.log(eval("1+".repeat(n) + "1")); // expect: 50001
console.log(eval("0||".repeat(n) + "7")); // expect: 7
console.log(eval("1,".repeat(n) + "8")); // expect: 8
console.log(eval("0?1:".repeat(n) + "9")); // expect: 9
console.log(eval("if(0)1;else ".repeat(n) + "10")); // expect: 10
