// The command line of `tickproc`.

#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "log/log_reader.h"
#include "log/report/report.h"
#include "log/report/tally.h"
#include "profiler/symbols/symbolizer.h"
#include "tools/tickproc/convert.h"

namespace tickvm {

struct TickprocOptions {
  enum class Job : uint8_t { kReport, kPreprocess, kViews, kConvert };

  Job job = Job::kReport;
  std::vector<std::string> files;
  std::string output = "-";

  ReadOptions read;
  SymbolizerOptions symbols;
  std::vector<std::string> symbol_maps;  // "FILE" or "LIBRARY=FILE".
  std::string nm;
  bool vm_frames = false;
  bool source_maps = true;

  TallyOptions tally;
  ReportOptions report;
  bool statistics = false;
  std::vector<std::string> report_source_maps;

  bool top_down = false;
  std::optional<std::string> function;
  std::optional<std::string> annotate;

  ConvertOptions convert;
};

// Gives the exit status instead if there is nothing to run, having printed help or an error.
std::variant<TickprocOptions, int> ParseTickprocOptions(const std::vector<std::string>& arguments,
                                                        std::ostream& out, std::ostream& err);

}  // namespace tickvm
