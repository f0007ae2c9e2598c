// Nearly all the time goes to one match, which backtracks.
console.log(/^(?:a+)+b/.test('a'.repeat(25) + 'cb'));
