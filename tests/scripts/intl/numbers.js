const show = (...texts) => console.log(texts.join(' | ').replace(/[\u00a0\u202f\u2009]/g, '_'));
const en = (number, options) => number.toLocaleString('en-US', options);
show((1234.5).toLocaleString('de-DE'), (1234567).toLocaleString('en-IN'), (12).toLocaleString('en-u-nu-thai'));
show(en(0.256, {style: 'percent'}), en(1234.5, {style: 'currency', currency: 'usd'}),
     en(-5, {style: 'currency', currency: 'JPY', currencySign: 'accounting'}),
     en(50, {style: 'unit', unit: 'kilometer-per-hour', unitDisplay: 'long'}));
show(en(1234, {notation: 'compact'}), en(123456789, {notation: 'compact', compactDisplay: 'long'}),
     en(0.00012, {notation: 'engineering'}), en(0, {signDisplay: 'always'}), en(1e4, {useGrouping: false}));
show(en(2.5, {maximumFractionDigits: 0, roundingMode: 'halfEven'}), en(1234, {maximumSignificantDigits: 2}),
     en(1.12, {minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5}),
     en(3, {minimumFractionDigits: 2, trailingZeroDisplay: 'stripIfInteger'}), en(7, {minimumIntegerDigits: 3}));

const euros = new Intl.NumberFormat('fr', {style: 'currency', currency: 'EUR'});
show(euros.format('9007199254740993.01'), euros.format(10n ** 18n), [1, 2].map(euros.format), euros.formatRange(3, 5));
show(...euros.formatToParts(-1234.5).map((part) => `${part.type}=${part.value}`));
show(en(-(10n ** 40n) - 1n, {useGrouping: false}),
     euros.formatRangeToParts(-3, 10n ** 40n).slice(0, 2).map((part) => part.type));
show([1234.5, new Date(0)].toLocaleString('de', {timeZone: 'UTC'}));
show(JSON.stringify(euros.resolvedOptions()));

const failure = (run) => { try { run(); } catch (error) { return error.name; } };
show(failure(() => en(1, {style: 'currency'})), failure(() => en(1, {style: 'money'})),
     failure(() => (1).toLocaleString('en_US')), failure(() => euros.formatRange(NaN, 1)));

// expect: 1.234,5 | 12,34,567 | ๑๒
// expect: 26% | $1,234.50 | (¥5) | 50 kilometers per hour
// expect: 1.2K | 123 million | 120E-6 | +0 | 10000
// expect: 2 | 1,200 | 1.10 | 3 | 007
// expect: 9_007_199_254_740_993,01_€ | 1_000_000_000_000_000_000,00_€ | 1,00_€,2,00_€ | 3,00–5,00_€
// expect: minusSign=- | integer=1 | group=_ | integer=234 | decimal=, | fraction=50 | literal=_ | currency=€
// expect: -10000000000000000000000000000000000000001 | minusSign,integer
// expect: 1.234,5,1.1.1970, 00:00:00
// expect: {"locale":"fr","numberingSystem":"latn","style":"currency","currency":"EUR","currencyDisplay":"symbol","currencySign":"standard","minimumIntegerDigits":1,"minimumFractionDigits":2,"maximumFractionDigits":2,"useGrouping":"auto","notation":"standard","signDisplay":"auto","roundingIncrement":1,"roundingMode":"halfExpand","roundingPriority":"auto","trailingZeroDisplay":"auto"}
// expect: TypeError | RangeError | RangeError | RangeError
