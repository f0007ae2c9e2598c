// Dates as text. The layouts that the specification leaves open are V8's, for US English.
#pragma once

#include <cstdint>
#include <string>

#include "vm/objects/string.h"

namespace tickvm::js {

enum class DateLayout : uint8_t {
  kDateAndTime,
  kDate,
  kTime,
  kLocaleDateAndTime,
  kLocaleDate,
  kLocaleTime,
  kUtc,
  kIso,
};

// UTF-8. "Invalid Date" for NaN.
std::string FormatDate(Isolate& vm, double time, DateLayout layout);

// Reads the ISO format, and the likes of "Tue, 1 Feb 2022 10:00 GMT" and "2/1/2022 3:04 PM".
// NaN for anything else.
double ParseDate(Isolate& vm, StringView text);

}  // namespace tickvm::js
