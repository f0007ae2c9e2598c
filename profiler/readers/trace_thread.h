// Identifies a thread in a trace, which may hold many processes.
#pragma once

#include <compare>
#include <cstdint>

#include "profiler/io/json.h"

namespace tickvm::exporter {

struct TraceThread {
  int64_t process = 0;
  int64_t thread = 0;

  static TraceThread Of(const JsonValue& event) {
    return {IntegerOrDigitsOf(MemberOf(event, "pid")).value_or(0),
            IntegerOrDigitsOf(MemberOf(event, "tid")).value_or(0)};
  }

  friend auto operator<=>(const TraceThread&, const TraceThread&) = default;
};

}  // namespace tickvm::exporter
