// Regular expressions, built-ins and the C++ behind them.
const { createHash } = require('crypto');

const rows = Array.from({ length: 500 }, (_, id) => ({ id, mail: `üser${id}@example.org, x` }));

function roundTrip() {
  return JSON.parse(JSON.stringify(rows)).sort((a, b) => a.mail.localeCompare(b.mail));
}

function größe(text) {
  return text.replace(/(\w+)@(\w+)\.org,/g, '$2/$1').split(/[ü\u4e2d\\]+/).length;
}

while (process.cpuUsage().user < 400000) {
  const text = JSON.stringify(roundTrip());
  for (let i = 0; i < 5; i++) größe(text);
  createHash('sha256').update(text).digest('hex');
}
