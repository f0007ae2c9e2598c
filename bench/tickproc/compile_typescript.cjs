// Usage: node compile_typescript.cjs TYPESCRIPT_PACKAGE SECONDS LOG MEGABYTES
//
// The program whose logs are processed: the TypeScript compiler checks and emits its own
// declaration files and some of its own JavaScript, again and again, until the time is up and its
// own log has the size asked for.
const fs = require('fs');
const path = require('path');

const [, , home, seconds, log, megabytes] = process.argv;
const ts = require(path.resolve(home));
const roots = ['typescript.d.ts', 'tsserverlibrary.d.ts', 'cancellationToken.js', 'watchGuard.js'];

const token = {
  isCancellationRequested: () => process.uptime() > seconds && fs.statSync(log).size > megabytes * 1e6,
  throwIfCancellationRequested() {
    if (this.isCancellationRequested()) process.exit();
  },
};

while (!token.isCancellationRequested()) {
  const program = ts.createProgram(roots.map((name) => path.join(home, 'lib', name)),
    { target: ts.ScriptTarget.ES5, allowJs: true, strict: true, outDir: 'unwritten', types: [] });
  ts.getPreEmitDiagnostics(program, undefined, token);
  program.emit(undefined, () => {}, token);
}
