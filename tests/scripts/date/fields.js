// The calendar, in UTC.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
show(new Date(0), new Date(-1), new Date(8.64e15), new Date(-8.64e15), new Date(8.64e15 + 1));
// expect: "1970-01-01T00:00:00.000Z" "1969-12-31T23:59:59.999Z" "+275760-09-13T00:00:00.000Z" "-271821-04-20T00:00:00.000Z" null
show(Date.UTC(99), Date.UTC(2024, -1, 0, 25.9), Date.UTC(), Date.UTC(1e300));
// expect: 915148800000 1701392400000 null null
const date = new Date(Date.UTC(2024, 0, 31));
date.setUTCMonth(1);
show(date, date.getUTCDay(), date.toUTCString(), date.setUTCHours(NaN), date.setUTCFullYear(1));
// expect: "0001-01-01T00:00:00.000Z" 6 "Sat, 02 Mar 2024 00:00:00 GMT" null -62135596800000
show(failure(() => new Date(NaN).toISOString()), String(new Date(NaN)), new Date(-1e14).toUTCString());
// expect: "RangeError" "Invalid Date" "Thu, 15 Feb -1199 14:13:20 GMT"

let wrong = 0;
for (let day = -800000; day < 800000; day += 1499) {
  const moment = new Date(day * 864e5);
  const copy = new Date(0);
  copy.setUTCFullYear(moment.getUTCFullYear(), moment.getUTCMonth(), moment.getUTCDate());
  if (+copy !== +moment || Date.parse(moment.toISOString()) !== +moment) wrong++;
}
show(wrong);
// expect: 0
