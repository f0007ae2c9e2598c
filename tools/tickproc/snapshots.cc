#include "tools/tickproc/snapshots.h"

#include <filesystem>
#include <new>
#include <sstream>
#include <utility>

#include "log/snapshot/reader.h"
#include "log/snapshot/tables.h"
#include "log/snapshot/tree_profile.h"
#include "tickvm/export.h"
#include "tickvm/status_macros.h"

namespace tickvm {
namespace {

using OpenInput = std::function<absl::StatusOr<InputFile>(const std::string& path)>;

bool SuitsSnapshots(const TickprocOptions& options) {
  const bool has_other_view = options.top_down || options.bottom_up || options.deopts ||
                              options.function || options.annotate || options.statistics ||
                              options.job == TickprocOptions::Job::kPreprocess ||
                              options.job == TickprocOptions::Job::kVmSymbols;
  if (has_other_view || !options.selection.empty()) return false;
  if (!options.convert.format) return options.convert.compare || options.files.size() == 1;
  return options.convert.format == ProfileFormat::kHtml && options.files.size() == 1;
}

absl::StatusOr<snapshot::Analysis> AnalyzeSnapshot(const OpenInput& open, const std::string& path) {
  InputFile input = TICKVM_TRY(open(path));
  if (!snapshot::HoldsSnapshot(input)) {
    return absl::InvalidArgumentError(input.name() +
                                      " is not a heap snapshot, as the first file is");
  }
  return snapshot::Analysis(TICKVM_TRY(snapshot::ReadGraph(input)));
}

absl::StatusOr<std::string> DescribeSnapshots(const TickprocOptions& options,
                                              const OpenInput& open) {
  const size_t row_count = options.top.value_or(TickprocOptions::kDefaultTopCount);
  const std::string& first = options.files.front();
  const std::string& last = options.files.back();
  std::ostringstream out;
  if (options.convert.compare) {
    const snapshot::Baseline before(TICKVM_TRY(AnalyzeSnapshot(open, first)), first);
    PrintGrowth(before, TICKVM_TRY(AnalyzeSnapshot(open, last)), last, row_count, out);
    return std::move(out).str();
  }
  const snapshot::Analysis heap = TICKVM_TRY(AnalyzeSnapshot(open, first));
  if (options.convert.format) {
    const auto contents = options.snapshot_strings ? snapshot::StringContents::kShown
                                                   : snapshot::StringContents::kHidden;
    const std::string title = "Dominators in " + std::filesystem::path(first).filename().string();
    return ExportProfile(ProfileOfDominators(heap, title, contents), ProfileFormat::kHtml);
  }
  PrintRetainers(heap, first, row_count, out);
  return std::move(out).str();
}

}  // namespace

absl::StatusOr<std::string> ProcessSnapshots(const TickprocOptions& options,
                                             const OpenInput& open) {
  if (!SuitsSnapshots(options)) {
    return absl::InvalidArgumentError(
        options.files.front() +
        " is a heap snapshot. Give one, with --top or --format=html if you like, or two with "
        "--compare, which only prints a table.");
  }
  try {
    return DescribeSnapshots(options, open);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError(
        "there is not enough memory for a heap snapshot this large");
  }
}

}  // namespace tickvm
