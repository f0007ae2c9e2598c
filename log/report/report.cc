#include "log/report/report.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "log/report/columns.h"
#include "log/text.h"
#include "tickvm/profile.h"

namespace tickvm {
namespace {

class ReportPrinter {
 public:
  ReportPrinter(const Tally& tally, const ReportOptions& options, std::ostream& out)
      : tally_(tally),
        options_(options),
        out_(out),
        total_(tally.total - (options.ignore_unknown ? tally.unaccounted() : 0)),
        callers_(tally.nodes.size()) {
    for (Tally::NodeId id = 1; id < tally.nodes.size(); ++id) {
      const Tally::Node& node = tally.nodes[id];
      callers_[node.parent].push_back({node.ticks, &tally.names[node.name], id});
    }
    Sort(callers_[Tally::kRoot]);
  }

  void Print();

 private:
  struct Row {
    uint64_t ticks;
    const Tally::Name* name;
    Tally::NodeId node = Tally::kRoot;
  };

  static void Sort(std::vector<Row>& rows) {
    std::sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
      return a.ticks != b.ticks ? a.ticks > b.ticks : LessByUtf16(b.name->text, a.name->text);
    });
  }

  void PrintHeading(const char* title) {
    out_ << "\n [" << title << "]:\n   ticks  total  nonlib   name\n";
  }
  void PrintRow(std::string_view name, uint64_t ticks, uint64_t first_whole,
                std::optional<uint64_t> second_whole);
  uint64_t PrintSection(const char* title, Tally::Section section, std::optional<uint64_t> nonlib);
  void PrintEntryPoints();
  void PrintBottomUp(const Row& top);

  const Tally& tally_;
  const ReportOptions& options_;
  std::ostream& out_;
  const uint64_t total_;
  std::vector<std::vector<Row>> callers_;  // By NodeId.
};

void ReportPrinter::Print() {
  const uint64_t library = PrintSection("Shared libraries", Tally::Section::kLibrary, std::nullopt);
  const uint64_t nonlib = total_ - library;
  const uint64_t script = PrintSection("JavaScript", Tally::Section::kJavaScript, nonlib);
  const uint64_t cpp = PrintSection("C++", Tally::Section::kCpp, nonlib);

  PrintHeading("Summary");
  PrintRow("JavaScript", script, total_, nonlib);
  PrintRow("C++", cpp, total_, nonlib);
  PrintRow("GC", tally_.by_state[static_cast<size_t>(VmState::kGc)], total_, nonlib);
  PrintRow("Shared libraries", library, total_, std::nullopt);
  if (!options_.ignore_unknown && tally_.unaccounted() > 0) {
    PrintRow("Unaccounted", tally_.unaccounted(), total_, std::nullopt);
  }
  if (options_.only_summary) return;

  PrintEntryPoints();
  out_ << "\n [Bottom up (heavy) profile]:\n"
          "  Note: percentage shows a share of a particular caller in the total\n"
          "  amount of its parent calls.\n"
          "  Callers occupying less than 1.0% are not shown.\n\n"
          "   ticks parent  name\n";
  for (const Row& top : callers_[Tally::kRoot]) PrintBottomUp(top);
}

void ReportPrinter::PrintRow(std::string_view name, uint64_t ticks, uint64_t first_whole,
                             std::optional<uint64_t> second_whole) {
  out_ << TicksAndPercentColumns(ticks, first_whole)
       << (second_whole ? PercentColumn(PercentOf(ticks, *second_whole)) : "        ")
       << Printable(name) << '\n';
}

// Returns the section's ticks.
uint64_t ReportPrinter::PrintSection(const char* title, Tally::Section section,
                                     std::optional<uint64_t> nonlib) {
  if (!options_.only_summary) PrintHeading(title);
  uint64_t sum = 0;
  for (const Row& row : callers_[Tally::kRoot]) {
    if (row.name->section != section) continue;
    sum += row.ticks;
    if (!options_.only_summary) PrintRow(row.name->text, row.ticks, total_, nonlib);
  }
  return sum;
}

void ReportPrinter::PrintEntryPoints() {
  std::vector<Row> rows;
  uint64_t sum = 0;
  for (const Tally::Name& name : tally_.names) {
    if (name.entry_ticks > 0) rows.push_back({name.entry_ticks, &name});
    sum += name.entry_ticks;
  }
  Sort(rows);
  out_ << "\n [C++ entry points]:\n   ticks    cpp   total   name\n";
  for (const Row& row : rows) PrintRow(row.name->text, row.ticks, sum, total_);
}

void ReportPrinter::PrintBottomUp(const Row& top) {
  // Dividing before multiplying rounds differently from PercentOf, and as Node does here.
  const auto share = [this](const Row& row) {
    const Tally::NodeId parent = tally_.nodes[row.node].parent;
    const uint64_t whole = parent == Tally::kRoot ? total_ : tally_.nodes[parent].ticks;
    return whole == 0 ? 0 : static_cast<double>(row.ticks) / static_cast<double>(whole) * 100;
  };
  if (share(top) < kCutoffPercent) return;

  std::vector<std::pair<Row, size_t>> pending = {{top, 0}};
  while (!pending.empty()) {
    const auto [row, depth] = pending.back();
    pending.pop_back();
    out_ << TicksColumn(row.ticks) << PercentColumn(share(row)) << std::string(2 * depth, ' ')
         << Printable(row.name->text) << '\n';
    std::vector<Row>& callers = callers_[row.node];
    std::erase_if(callers, [&](const Row& caller) { return share(caller) < kCutoffPercent; });
    Sort(callers);
    for (size_t i = callers.size(); i-- > 0;) pending.emplace_back(callers[i], depth + 1);
  }
  out_ << '\n';
}

// Prints the counts that are not zero, and nothing if all are.
void PrintCounts(const char* title, std::span<const uint64_t> counts,
                 std::span<const std::string_view> names, uint64_t whole, std::ostream& out) {
  if (std::all_of(counts.begin(), counts.end(), [](uint64_t count) { return count == 0; })) return;
  out << "\n [" << title << "]:\n  ticks   total  name\n";
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) out << TicksAndPercentColumns(counts[i], whole) << names[i] << '\n';
  }
}

}  // namespace

void PrintReport(const Tally& tally, std::string_view log_name, const ReportOptions& options,
                 std::ostream& out) {
  out << "Statistical profiling result from " << Printable(log_name) << ", (" << tally.total
      << " ticks, " << tally.unaccounted() << " unaccounted, " << tally.excluded << " excluded).\n";
  if (tally.total > 0) ReportPrinter(tally, options, out).Print();
}

void PrintStatistics(const Tally& tally, std::ostream& out) {
  static constexpr auto kPlaces = std::to_array<std::string_view>(
      {"interpreted", "baseline", "Maglev", "optimized", "regular expressions",
       "built-ins and stubs", "C++", "libraries, outside any symbol", "no stack was taken",
       "the address is in no logged code or library"});
  static constexpr auto kWalkEnds = std::to_array<std::string_view>(
      {"complete", "cut at the depth limit", "the walk left the stack", "no unwind rule",
       "the native stack was too large to copy", "frames found by scanning"});
  static constexpr auto kDropReasons =
      std::to_array<std::string_view>({"the buffer was full", "the sampler fell behind"});
  static_assert(kPlaces.size() == kTickPlaceCount && kWalkEnds.size() == kWalkEndCount &&
                kDropReasons.size() == kDropReasonCount);

  std::array<std::string_view, kVmStateCount> states;
  for (size_t i = 0; i < states.size(); ++i) states[i] = VmStateName(static_cast<VmState>(i));
  constexpr size_t kKnown = static_cast<size_t>(TickPlace::kNoStack);
  const std::span<const uint64_t> places = tally.by_place;

  PrintCounts("VM states", tally.by_state, states, tally.total, out);
  PrintCounts("Tiers", places.first(kKnown), kPlaces, tally.total, out);
  PrintCounts("Unaccounted", places.subspan(kKnown), std::span(kPlaces).subspan(kKnown),
              tally.total, out);
  PrintCounts("Stacks", tally.by_walk_end, kWalkEnds, tally.total, out);
  PrintCounts("Dropped", tally.dropped, kDropReasons, tally.total, out);
  out << "\n [Log]:\n"
      << TicksColumn(tally.read.ticks_out_of_range) << "ticks outside the range\n"
      << TicksColumn(tally.read.bad_records) << "bad records\n"
      << TicksColumn(tally.events_for_unknown_code) << "moves and deletions of unlogged code\n";
}

}  // namespace tickvm
