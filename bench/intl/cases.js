// Prints the nanoseconds that each operation of Intl takes, one a line: in CPU time, where the
// engine can tell it.
const cpuMs = process.cpuUsage
    ? () => { const {user, system} = process.cpuUsage(); return (user + system) / 1e3; }
    : () => performance.now();
const words = Array.from({length: 64}, (_, i) => `Item ${(i * 2654435761 % 4096).toString(36)}`);
const accented = words.map((word) => word.replace('e', 'é'));
const date = (i) => new Date(1.7e12 + i * 36e5);
const money = {style: 'currency', currency: 'EUR'};
const longDate = {dateStyle: 'full', timeStyle: 'long', timeZone: 'America/New_York'};

const number = new Intl.NumberFormat('de', money);
const dates = new Intl.DateTimeFormat('en');
const zoned = new Intl.DateTimeFormat('en', longDate);
const collator = new Intl.Collator('en');
const numeric = new Intl.Collator('en', {numeric: true});
const plurals = new Intl.PluralRules('pl');
const list = new Intl.ListFormat('en');
const relative = new Intl.RelativeTimeFormat('en');
const graphemes = new Intl.Segmenter('en');
const regions = new Intl.DisplayNames('en', {type: 'region'});
const paragraph = accented.join(' ');

const cases = {
  'new NumberFormat': () => new Intl.NumberFormat('de', money),
  'NumberFormat format': (i) => number.format(i * 1.25),
  'NumberFormat formatToParts': (i) => number.formatToParts(i * 1.25),
  'NumberFormat formatRange': (i) => number.formatRange(i, i + 5),
  'number toLocaleString': (i) => (i * 1.25).toLocaleString(),
  'number toLocaleString, options': (i) => (i * 1.25).toLocaleString('de', money),
  'new DateTimeFormat': () => new Intl.DateTimeFormat('en', longDate),
  'DateTimeFormat format': (i) => dates.format(date(i)),
  'DateTimeFormat format, zone': (i) => zoned.format(date(i)),
  'DateTimeFormat formatToParts': (i) => zoned.formatToParts(date(i)),
  'DateTimeFormat formatRange': (i) => dates.formatRange(date(i), date(i + 99)),
  'DateTimeFormat resolvedOptions': () => dates.resolvedOptions(),
  'date toLocaleString': (i) => date(i).toLocaleString(),
  'date toLocaleString, options': (i) => date(i).toLocaleString('en', longDate),
  'new Collator': () => new Intl.Collator('sv'),
  'sort by Collator': () => words.toSorted(collator.compare),
  'sort by Collator, accents': () => accented.toSorted(collator.compare),
  'sort by Collator, numeric': () => words.toSorted(numeric.compare),
  'sort by localeCompare': () => words.toSorted((a, b) => a.localeCompare(b)),
  'localeCompare, options': (i) => words[i & 63].localeCompare('item', 'en', {numeric: true}),
  'toLocaleUpperCase': (i) => words[i & 63].toLocaleUpperCase(),
  'PluralRules select': (i) => plurals.select(i),
  'ListFormat format': (i) => list.format(['a', 'b', words[i & 63]]),
  'RelativeTimeFormat format': (i) => relative.format(i, 'day'),
  'segment a word': (i) => [...graphemes.segment(accented[i & 63])],
  'segment a paragraph': () => [...graphemes.segment(paragraph)],
  'DisplayNames of': (i) => regions.of(i & 1 ? 'FR' : 'JP'),
  'new Locale': () => new Intl.Locale('zh-Hant-TW-u-ca-roc'),
  'Locale maximize': () => new Intl.Locale('sr').maximize().script,
  'getCanonicalLocales': () => Intl.getCanonicalLocales(['EN-us', 'iw']),
  'supportedValuesOf': () => Intl.supportedValuesOf('timeZone'),
};

const kRoundMs = 40;
// Doubles the count until a round takes long enough, which also warms the code.
for (const [name, run] of Object.entries(cases)) {
  for (let count = 1, elapsed = 0; elapsed < kRoundMs; count *= 2) {
    const start = cpuMs();
    for (let i = 0; i < count; ++i) globalThis.sink = run(i);
    elapsed = cpuMs() - start;
    if (elapsed >= kRoundMs && count < 8) elapsed = 0;
    if (elapsed >= kRoundMs) console.log(`${name}\t${elapsed * 1e6 / count}`);
  }
}
