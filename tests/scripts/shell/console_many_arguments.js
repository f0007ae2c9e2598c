// The host's list of arguments grows several times, and each argument stays rooted.
console.log(...'abcdefghijklmnopq');
// expect: a b c d e f g h i j k l m n o p q
