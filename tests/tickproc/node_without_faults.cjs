// Preloaded into `node --prof-process` to make its report a fair reference.
const childProcess = require('child_process');
const { createHash } = require('crypto');
const fs = require('fs');
const path = require('path');

const { spawnSync } = childProcess;

function run(program, args) {
  // Node cuts a tool's output at 1 MiB.
  return spawnSync(program, args, { maxBuffer: 1 << 30, env: { ...process.env, LC_ALL: 'C' } }).stdout;
}

// Node adds a library's start to a symbol's file offset only if the offset is the smaller, which
// misplaces most symbols of a large executable that is not position-independent. Their addresses
// are right as they stand, so for such a file it is told nothing of offsets.
function isFixedInPlace(file) {
  return /^\s*Type:\s+EXEC/m.test(run('readelf', ['-h', file]));
}

childProcess.spawnSync = (program, args) => {
  // Each flag is a run of its own, and all ask the same of nm.
  const key = createHash('sha256').update(JSON.stringify([program, args])).digest('hex');
  const saved = path.join(process.env.TOOL_OUTPUT_DIRECTORY, key);
  if (!fs.existsSync(saved)) {
    const hide = program === 'objdump' && isFixedInPlace(args.at(-1));
    fs.writeFileSync(saved, hide ? '' : run(program, args));
  }
  return { stdout: fs.readFileSync(saved) };
};
