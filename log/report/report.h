// Prints a tally.

#pragma once

#include <ostream>
#include <string_view>

#include "log/report/tally.h"

namespace tickvm {

struct ReportOptions {
  bool ignore_unknown = false;  // Take unaccounted ticks out of the denominators.
  bool only_summary = false;
};

// The report of `node --prof-process`, with its layout, order and rounding.
void PrintReport(const Tally& tally, std::string_view log_name, const ReportOptions& options,
                 std::ostream& out);

// Ticks by VM state and by tier, and all that was lost or not understood, by reason.
void PrintStatistics(const Tally& tally, std::ostream& out);

}  // namespace tickvm
