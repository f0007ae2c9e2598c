// A tick log whose every count is known. In milliseconds, each with one tick:
//
//   0 to 300     main > parse     100 interpreted on line 3, then 200 baseline on line 4; route=/a
//   300 on       main > render    `renderTicks` on line 7
//   the next 50  main > render > (garbage collector), with a marker
//   0 to 40      HOSTILE, on the thread "worker"
const fs = require('fs');
const { scratch } = require('./support.cjs');

const HOSTILE = '</script><img src=x onerror=console.log(1)><!--';
const SOURCE = ['function main() { parse(); render(); }', 'function parse() {', '  warmUp();', '  scan();', '}',
  'function render() {', `  draw("${HOSTILE}");`, '}'];

function makeLog(name, { renderTicks = 150 } = {}) {
  const lines = ['v8-version,14,6,202,34,0', 'tickvm-log,1,42,1000000000,1700000000000000000,1000000,cpu,tickvm,1',
    'profiler,begin,1000', 'thread,42,main', 'thread,43,worker', `script-source,1,/made/app.js,${SOURCE.join('\\n')}`];
  let next = 0x10000;
  const code = (title, start, line, tier) => {
    const address = `0x${(next += 0x100).toString(16)}`;
    lines.push(`code-info,${tier},1,${start},1,${title},0,${line},1`,
      `code-creation,JS,0,0,${address},16,${title} /made/app.js:${start}:1,0x${start}0,${'~^'[tier]}`);
    return address;
  };
  const ticks = (from, count, [pc, ...callers], { thread = 42, state = 0, labels = [] } = {}) => {
    for (let ms = from; ms < from + count; ms++) {
      lines.push(['tick-info', ms * 1e6, 1e6, thread, 0, ...labels].join(), ['tick', pc, ms * 1e3, 0, '0x0', state, ...callers].join());
    }
  };
  const main = code('main', 1, 1, 0), render = code('render', 6, 7, 1);
  const gcStart = 300 + renderTicks, end = gcStart + 50;
  ticks(0, 100, [code('parse', 2, 3, 0), main], { labels: ['route', '/a'] });
  ticks(100, 200, [code('parse', 2, 4, 1), main], { labels: ['route', '/a'] });
  ticks(300, renderTicks, [render, main]);
  ticks(gcStart, 50, [render, main], { state: 1 });
  ticks(0, 40, [code(HOSTILE, 8, 8, 0)], { thread: 43 });
  lines.push(`marker,1,42,${gcStart * 1e6},${end * 1e6},Major GC,heap full,${render},${main}`, `tickvm-end,${end * 1e6}`, 'profiler,end');
  fs.writeFileSync(scratch(name), `${lines.join('\n')}\n`);
  return name;
}

module.exports = { HOSTILE, SOURCE, makeLog };
