// Our page, in each browser or in the one that $BROWSER_NAME names. The checks are in page/.
const { test } = require('node:test');
const { BROWSERS, Driver } = require('./page/driver.cjs');

const SUITES = [require('./page/reading.cjs'), require('./page/handling.cjs')];

for (const browser of process.env.BROWSER_NAME ? [process.env.BROWSER_NAME] : BROWSERS) {
  test(`the page in ${browser}`, async (t) => {
    const ui = await Driver.launch(browser);
    t.after(() => ui.browser.close());
    const check = (name, input, body, options) => () => t.test(name, () => ui.visit(input(), body, options));
    for (const run of SUITES.flatMap((suite) => suite(check, ui))) await run();
  });
}
