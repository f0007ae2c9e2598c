// The order of an intersection is that of the smaller set.
const show = (set) => [...set].join('');
const large = new Set('abcd'), small = new Set('xca');
console.log(show(large.union(small)), show(large.intersection(small)), show(small.intersection(large)));
console.log(show(large.difference(small)), show(small.difference(large)),
            show(large.symmetricDifference(small)));
console.log(new Set('ab').isSubsetOf(large), large.isSupersetOf(small),
            large.isDisjointFrom(new Map([['z', 1]])));
const everything = {size: Infinity, has: () => true, keys() { throw new Error('not needed'); }};
console.log(show(small.intersection(everything)));
try { large.union([1]); } catch (error) { console.log(error.name); }
// expect: abcdx ca ca
// expect: bd x bdx
// expect: true false true
// expect: xca
// expect: TypeError
