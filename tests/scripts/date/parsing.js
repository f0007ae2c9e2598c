// The formats that Date.parse reads. Local ones are read back as local, in any time zone.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
const utc = (...texts) => show(...texts.map((text) => new Date(text)));
const local = (...texts) => show(...texts.map((text) => new Date(text).toLocaleString("en-US").replace(/\s/g, " ")));
utc("2024", "2024-02", "2024-02-29T24:00Z");
// expect: "2024-01-01T00:00:00.000Z" "2024-02-01T00:00:00.000Z" "2024-03-01T00:00:00.000Z"
utc("2024-02-29T10:20:30.4567+05:30", "+012345-01-01", "-000000-01-01T00:00Z");
// expect: "2024-02-29T04:50:30.456Z" "+012345-01-01T00:00:00.000Z" null
utc("2024-13-01", "2024-01-01T25:00Z", "2024-01-01T10", "soon", "");
// expect: null null null null null
utc("Tue, 01 Feb 2022 10:00:00 GMT", "Feb 1 2022 10:00 EST");
// expect: "2022-02-01T10:00:00.000Z" "2022-02-01T15:00:00.000Z"
utc("1 February 22 10:00:05 PM UTC+1", "Feb 1 2022 10:00 GMT-0330 (a (nested) note)");
// expect: "2022-02-01T21:00:05.000Z" "2022-02-01T13:30:00.000Z"
utc("2022-02-01 10:00:00Z", "2022-02-01 10:00:00.5 +01:00");
// expect: "2022-02-01T10:00:00.000Z" "2022-02-01T09:00:00.500Z"
local("2022-02-01T15:04", "2/1/2022 3:04 PM", "2022/2/1");
// expect: "2/1/2022, 3:04:00 PM" "2/1/2022, 3:04:00 PM" "2/1/2022, 12:00:00 AM"
local("December 17, 1995 12:24:00 am", "1 Mar 99", "March 2020");
// expect: "12/17/1995, 12:24:00 AM" "3/1/1999, 12:00:00 AM" "3/1/2020, 12:00:00 AM"
const date = new Date(2022, 6, 4, 5, 6, 7);
show(Date.parse(date.toString()) === +date, Date.parse(date.toUTCString()) === +date, date.toDateString());
// expect: true true "Mon Jul 04 2022"
show(["v2", "user_1", "é1", "1+1", "1)"].map(Date.parse).join(), +new Date("1/2/2020, 3:04\u202fPM UTC"));
// expect: "NaN,NaN,NaN,NaN,NaN" 1577977440000
local("10:00 2020-03-07", "10:30 AM 11-13-1994", "14:05:09 13-May-2005", "10:00 Mar-07-2020");
// expect: "3/7/2020, 10:00:00 AM" "11/13/1994, 10:30:00 AM" "5/13/2005, 2:05:09 PM" "3/7/2020, 10:00:00 AM"
utc("10:00 GMT 2020-03-07", "10:00-0500 07-Mar-2020", "10:00 2020-03-07 -0500");
// expect: "2020-03-07T10:00:00.000Z" "2020-03-07T15:00:00.000Z" "2020-03-07T15:00:00.000Z"
utc("Mar 7 2020 10:00:05:250 GMT", "10: GMT Mar 7 2020", "Mar 7 10:00:05,5");
// expect: "2020-03-07T10:00:05.250Z" "2020-03-07T10:00:00.000Z" null
