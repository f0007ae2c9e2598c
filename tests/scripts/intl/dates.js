const show = (...texts) => console.log(texts.join(' | ').replace(/[\u00a0\u2009]/g, '_'));
const moment = new Date(Date.UTC(2024, 0, 1, 23, 5, 9, 42));
const at = (locale, options) => moment.toLocaleString(locale, {timeZone: 'UTC', ...options});
show(at('en-US'), at('de'), at('en-GB', {timeZone: 'Asia/Tokyo'}), at('en', {timeZone: '-03:30'}));
show(moment.toLocaleDateString('en', {timeZone: 'UTC', month: 'long'}), at('fr', {dateStyle: 'full'}),
     at('en', {timeStyle: 'short', hour12: false}), at('en', {second: '2-digit', fractionalSecondDigits: 2}));
show(at('en-u-ca-buddhist', {year: 'numeric'}), at('en', {hour: 'numeric', dayPeriod: 'long'}),
     new Date(Date.UTC(1500, 2, 1)).toLocaleDateString('en', {timeZone: 'UTC'}), new Date(NaN).toLocaleString());
show(...['short', 'long', 'longOffset', 'longGeneric'].map((timeZoneName) =>
    at('en', {timeZone: 'america/new_york', hour: 'numeric', timeZoneName})));

const format = new Intl.DateTimeFormat('en', {timeZone: 'US/Pacific', month: 'short', day: 'numeric'});
show(format.formatRange(moment, +moment + 3 * 864e5), format.formatRange(moment, moment));
show(...format.formatRangeToParts(moment, +moment + 864e5).map((part) => `${part.source} ${part.type}`));
show(JSON.stringify(format.resolvedOptions()));

const failure = (run) => { try { run(); } catch (error) { return error.name; } };
show(failure(() => at('en', {timeZone: '../etc/passwd'})), failure(() => format.format(NaN)),
     failure(() => at('en', {dateStyle: 'long', hour: 'numeric'})));

// expect: 1/1/2024, 11:05:09 PM | 1.1.2024, 23:05:09 | 02/01/2024, 08:05:09 | 1/1/2024, 7:35:09 PM
// expect: January | lundi 1 janvier 2024 | 23:05 | 9.04
// expect: 2567 BE | 11 at night | 3/1/1500 | Invalid Date
// expect: 6 PM EST | 6 PM Eastern Standard Time | 6 PM GMT-05:00 | 6 PM Eastern Time
// expect: Jan 1_–_4 | Jan 1
// expect: shared month | shared literal | startRange day | shared literal | endRange day
// expect: {"locale":"en","calendar":"gregory","numberingSystem":"latn","timeZone":"America/Los_Angeles","month":"short","day":"numeric"}
// expect: RangeError | RangeError | TypeError
