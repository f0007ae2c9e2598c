function stuck() {
  for (let hash = 1; ; ) hash = (hash * 31 + 7) & 0xffff;
}

console.log('ready');
stuck();
