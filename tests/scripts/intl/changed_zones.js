// These zones changed their rules after ICU 72's data was made. Offsets are the system's.
const summer = Date.UTC(2024, 6, 1, 12);
const at = (timeZone, timeZoneName) => new Intl.DateTimeFormat('en', {timeZone, timeZoneName, hour: 'numeric'}).format(summer);
console.log(at('America/Mexico_City', 'long'));
console.log(at('Africa/Cairo', 'long'));
console.log(at('Asia/Almaty', 'short'));
console.log(at('Europe/Dublin', 'long'));
// Old data calls this offset Mexican Pacific Daylight Time.
console.log(['6 AM Central Standard Time', '6 AM GMT-06:00'].includes(at('America/Chihuahua', 'long')));

// expect: 6 AM Central Standard Time
// expect: 3 PM Eastern European Summer Time
// expect: 5 PM GMT+5
// expect: 1 PM Irish Standard Time
// expect: true
