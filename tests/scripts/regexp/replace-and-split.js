// The direct paths give what the observable protocol gives.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
class Subclass extends RegExp {}
function both(pattern, use) {
  const direct = JSON.stringify(use(new RegExp(pattern)));
  return direct === JSON.stringify(use(new Subclass(pattern))) ? JSON.parse(direct) : "differs";
}
show(both(/(?<v>[ae])(x)?/g, (re) => "bake".replace(re, "[$1$2$3|$01$10|$<v>$<w>|$0$<]")));
// expect: "b[a$3|aa0|a|$0$<]k[e$3|ee0|e|$0$<]"
show(both(/(b)/, (re) => "abc".replace(re, "$`$'$$$&$<1>")), both(/x*/g, (re) => "axb".replace(re, "-")));
// expect: "aac$b$<1>c" "-a--b-"
show(both(/(?<n>\d)(z)?/g, (re) => "a1".replace(re, (...all) => all.map((one) => typeof one))));
// expect: "astring,string,undefined,number,string,object"
show(both(/\d/g, (re) => "1 2".replace(re, (digit) => digit.replace(/./, "<$&>") + re.lastIndex)));
// expect: "<1>0 <2>0"
show(both(/a/y, (re) => ((re.lastIndex = 1), ["aaa".replace(re, "b"), re.lastIndex])));
// expect: ["aba",2]
show(both(/(-)|,/, (re) => "a-b,c".split(re)), both(/(-)/y, (re) => "a-b-c".split(re, 4)));
// expect: ["a","-","b",null,"c"] ["a","-","b","-"]
show(both(/x*/, (re) => "axb".split(re)), both(/(?:)/u, (re) => "a\u{1F600}".split(re).length));
// expect: ["a","b"] 2
show(both(/$/, (re) => "ab".split(re)), both(/x*/, (re) => "".split(re)), both(/x/, (re) => "".split(re)));
// expect: ["ab"] [] [""]
show(both(/\d/g, (re) => ["a1b2".match(re), "ab".match(re), "a1".search(re), re.lastIndex]));
// expect: [["1","2"],null,1,0]
