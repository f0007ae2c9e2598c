const smallSize = 300;

// Runs a linear congruential generator.
const generator = (multiplier, modulus) => (n) => () => {
  let state = 1n;
  for (let i = 0; i < n; i++) state = (state * multiplier + 1n) % modulus;
  return state;
};

const cases = {
  '31 bits': generator(48271n, 2n ** 31n - 1n),
  '64 bits': generator(6364136223846793005n, 2n ** 64n - 59n),
  '521 bits': generator(3n ** 300n, 2n ** 521n - 1n),
  'modular products': (n) => () => {
    let power = 3n;
    for (let i = 0; i < n; i++) power = (power * power + 1n) % 0x1fff_ffff_ffff_ffffn;
    return power;
  },
};
