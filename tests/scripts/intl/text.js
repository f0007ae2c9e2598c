const show = (...texts) => console.log(texts.join(' | '));
const segments = (text, granularity) => [...new Intl.Segmenter('en', {granularity}).segment(text)];
show(...segments('e\u0301👨‍👩‍👧🇺🇦\r\n').map(({index, segment}) => `${index}+${segment.length}`));
show(...segments("Don't stop, 3.5 times.", 'word').filter((s) => s.isWordLike).map((s) => s.segment));
show(new Intl.Segmenter('en', {granularity: 'sentence'}).segment('One. Two! Three').containing(6).segment + '.');

const ordinal = new Intl.PluralRules('en', {type: 'ordinal'});
show([1, 2, 3, 11].map((n) => ordinal.select(n)), new Intl.PluralRules('pl').select(5),
     new Intl.PluralRules('en', {minimumFractionDigits: 1}).select(1), new Intl.PluralRules('sl').selectRange(102, 201));
show(new Intl.ListFormat('en').format(['a', 'b', 'c']), new Intl.ListFormat('de', {type: 'disjunction'}).format(new Set('ab')));
const relative = new Intl.RelativeTimeFormat('en', {numeric: 'auto'});
show(relative.format(-1, 'day'), relative.format(1500, 'years'), JSON.stringify(relative.formatToParts(-2, 'hour')));
const name = (type, code, fallback) => new Intl.DisplayNames('en', {type, fallback}).of(code);
show(name('language', 'pt-br'), name('region', 'ua'), name('script', 'latn'), name('currency', 'jpy'),
     name('dateTimeField', 'weekOfYear'), name('region', 'QQ'), `${name('currency', 'QQQ', 'none')}`);

// expect: 0+2 | 2+8 | 10+4 | 14+2
// expect: Don't | stop | 3.5 | times
// expect: Two! .
// expect: one,two,few,other | many | other | few
// expect: a, b, and c | a oder b
// expect: yesterday | in 1,500 years | [{"type":"integer","value":"2","unit":"hour"},{"type":"literal","value":" hours ago"}]
// expect: Brazilian Portuguese | Ukraine | Latin | Japanese Yen | week | QQ | undefined
