// The npm packages of package.json, installed under the build folder when first needed.
const { execFileSync } = require('child_process');
const fs = require('fs');
const { createRequire } = require('module');
const path = require('path');

const build = path.resolve(process.env.BUILD ?? path.join(__dirname, '../../build'));
const home = path.join(build, 'consumers');
const wanted = fs.readFileSync(path.join(__dirname, 'package.json'), 'utf8');
const stamp = path.join(home, 'installed.json');

if (!fs.existsSync(stamp) || fs.readFileSync(stamp, 'utf8') !== wanted) {
  fs.mkdirSync(home, { recursive: true });
  fs.writeFileSync(path.join(home, 'package.json'), wanted);
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--ignore-scripts', '--loglevel=error'],
    { cwd: home, stdio: 'inherit' });
  fs.writeFileSync(stamp, wanted);
}

const requirePackage = createRequire(stamp);
const packageFile = (name) => path.join(home, 'node_modules', name);

function launchChromium() {
  return requirePackage('playwright-core').chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
}

module.exports = { build, launchChromium, packageFile, requirePackage };
