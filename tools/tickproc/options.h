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
#include "log/views/views.h"
#include "profiler/symbols/symbolizer.h"
#include "tools/tickproc/convert.h"
#include "tools/tickproc/selection.h"

namespace tickvm {

struct TickprocOptions {
  enum class Job : uint8_t {
    kReport,  // Node's for a log, and the top functions for any other input.
    kPreprocess,
    kVmSymbols,
    kViews,
    kConvert
  };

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

  Selection selection;
  std::optional<HeapKind> heap_kind;

  static constexpr size_t kDefaultTopCount = 20;
  std::optional<size_t> top;
  bool top_down = false;
  bool bottom_up = false;
  TreeOptions trees;
  bool deopts = false;
  std::optional<std::string> function;
  std::optional<std::string> annotate;

  ConvertOptions convert;
  bool snapshot_strings = false;
};

// Gives the exit status instead if there is nothing to run, having printed help or an error.
std::variant<TickprocOptions, int> ParseTickprocOptions(const std::vector<std::string>& arguments,
                                                        std::ostream& out, std::ostream& err);

}  // namespace tickvm
