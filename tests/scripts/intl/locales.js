const show = (...texts) => console.log(texts.join(' | '));
show(...Intl.getCanonicalLocales(['EN-us', 'en-US', 'iw', 'sh', 'de-u-kn-true-ca-islamicc', 'en-x-A']));
const locale = new Intl.Locale('zh-TW-u-nu-hanidec', {hourCycle: 'h23'});
show(locale, locale.maximize().baseName, new Intl.Locale('en-Latn-US').minimize(), locale.numberingSystem);
show(JSON.stringify(new Intl.Locale('en-US').getWeekInfo()), new Intl.Locale('ar').getTextInfo().direction);
show(Intl.NumberFormat.supportedLocalesOf(['tlh', 'de-AT-u-co-phonebk']),
     new Intl.NumberFormat(['tlh', 'de-XX-u-nu-arab-ca-roc']).resolvedOptions().locale);
show(Intl.supportedValuesOf('calendar').includes('gregory'), Intl.supportedValuesOf('timeZone').includes('Europe/Paris'));

// More kinds of formatter than are cached at once; the first still works after it is dropped.
const first = new Intl.NumberFormat('de');
for (let i = 0; i < 300; ++i) (1).toLocaleString('en', {minimumIntegerDigits: i % 20 + 1, minimumFractionDigits: i % 19});
show(first.format(1e3));

// expect: en-US | he | sr-Latn | de-u-ca-islamic-civil-kn | en-x-a
// expect: zh-TW-u-hc-h23-nu-hanidec | zh-Hant-TW | en | hanidec
// expect: {"firstDay":7,"weekend":[6,7]} | rtl
// expect: de-AT-u-co-phonebk | de-u-nu-arab
// expect: true | true
// expect: 1.000
