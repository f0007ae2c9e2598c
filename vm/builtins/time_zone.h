// The host's time zone, as it was when the process first asked.
#pragma once

#include <string>

namespace tickvm::js {

class Isolate;

// NaN, and a time far outside the range of dates, give NaN.
double ToLocalTime(Isolate& vm, double utc);
// A local time that is skipped or repeated has the offset from before the change.
double ToUtcTime(Isolate& vm, double local);
// Such as "Central European Summer Time", in UTF-8.
std::string TimeZoneNameAt(Isolate& vm, double utc);

}  // namespace tickvm::js
