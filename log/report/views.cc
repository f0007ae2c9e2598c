#include "log/report/views.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "log/report/columns.h"
#include "log/text.h"
#include "profiler/io/files.h"
#include "profiler/io/text.h"
#include "tickvm/call_tree.h"

namespace tickvm {
namespace {

std::string DescribeFunction(const Profile& profile, std::optional<FunctionId> id) {
  if (!id) return "(root)";
  const Profile::Function& function = profile[*id];
  std::string text = function.name.empty() ? "<anonymous>" : function.name;
  if (function.line != kNoPosition) {
    absl::StrAppend(&text, " ", profile[function.script].url, ":", function.line, ":",
                    function.column);
  }
  return text;
}

// Counts the ticks whose stack has a key anywhere in it, once however often it recurs.
// `key_of` takes a StackId and gives an optional key for its top frame.
template <typename Key, typename KeyOf>
absl::flat_hash_map<Key, uint64_t> TotalTicksByKey(const Profile& profile, KeyOf key_of) {
  const std::span<const Profile::Stack> stacks = profile.stacks();
  std::vector<uint64_t> totals(stacks.size());
  for (const Profile::Sample& sample : profile.samples()) {
    totals[static_cast<size_t>(sample.stack)] += sample.ticks;
  }
  std::vector<size_t> first_callee(stacks.size()), next_sibling(stacks.size());
  for (size_t id = stacks.size(); --id > 0;) {
    const auto caller = static_cast<size_t>(stacks[id].caller);
    totals[caller] += totals[id];
    next_sibling[id] = std::exchange(first_callee[caller], id);
  }

  absl::flat_hash_map<Key, uint64_t> ticks;
  absl::flat_hash_map<Key, int> open;
  // Depth first: enter a stack's callees one by one, then leave it.
  for (size_t id = 0; id != 0 || first_callee[0] != 0;) {
    if (const size_t callee = first_callee[id]) {
      first_callee[id] = next_sibling[callee];
      id = callee;
      const std::optional<Key> key = key_of(static_cast<StackId>(id));
      if (key && open[*key]++ == 0 && totals[id] > 0) ticks[*key] += totals[id];
    } else {
      if (const std::optional<Key> key = key_of(static_cast<StackId>(id))) --open[*key];
      id = static_cast<size_t>(stacks[id].caller);
    }
  }
  return ticks;
}

std::optional<FunctionId> TopFunction(const Profile& profile, StackId stack) {
  if (stack == StackId::kEmpty) return std::nullopt;
  return profile[profile[stack].frame].function;
}

using CountedName = std::pair<uint64_t, std::string>;

template <typename Row>
void SortHeaviestFirst(std::vector<Row>& rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row& a, const Row& b) { return a.first > b.first; });
}

void PrintNeighbours(const char* title, std::vector<CountedName> rows, uint64_t whole,
                     std::ostream& out) {
  std::sort(rows.begin(), rows.end());
  SortHeaviestFirst(rows);
  if (!rows.empty()) out << "  " << title << ":\n";
  for (const auto& [ticks, name] : rows) {
    out << TicksAndPercentColumns(ticks, whole) << Printable(name) << '\n';
  }
}

struct LineCounts {
  uint64_t self = 0;
  uint64_t total = 0;
};
using ScriptLines = std::map<int, LineCounts>;

std::string ShownSourceLine(std::string_view line) {
  // A minified script is one line.
  constexpr size_t kMaxLength = 160;
  size_t length = std::min(line.size(), kMaxLength);
  while (length > 0 && length < line.size() && (line[length] & 0xC0) == 0x80) --length;
  const std::string text = absl::StrReplaceAll({line.data(), length}, {{"\t", "    "}});
  return Printable(text) + (length < line.size() ? "..." : "");
}

void PrintScript(const Profile::Script& script, const ScriptLines& counts, std::ostream& out) {
  constexpr int64_t kContextLines = 2;
  const std::shared_ptr<const std::string> text = exporter::SourceOf(script);
  const std::vector<std::string_view> source =
      exporter::SplitSourceLines(text ? exporter::WithoutBom(*text) : "");
  out << "\n [" << Printable(script.url) << "]:\n   self    total      line\n";
  int64_t printed = 0;
  for (const auto& entry : counts) {
    const int64_t first = std::max(printed + 1, entry.first - kContextLines);
    if (printed > 0 && first > printed + 1 && text) out << absl::StrFormat("%26s\n", "...");
    for (int64_t line = first; line <= entry.first + kContextLines; ++line) {
      const auto it = counts.find(line);
      const bool has_text = line < std::ssize(source);
      if (it == counts.end() && !has_text) continue;
      out << (it == counts.end() ? std::string(18, ' ')
                                 : TicksColumn(it->second.self) + TicksColumn(it->second.total))
          << absl::StrFormat("%8d", line);
      if (has_text && !source[line].empty()) out << "  " << ShownSourceLine(source[line]);
      out << '\n';
    }
    printed = entry.first + kContextLines;
  }
}

}  // namespace

void PrintTopDown(const Profile& profile, std::ostream& out) {
  // Beyond this a row states its depth, so that deep recursion does not square the output.
  constexpr size_t kMaxIndentedDepth = 40;
  const CallTree tree = CallTree::TopDown(profile);
  const uint64_t whole = tree.root().total_ticks;
  out << "\n [Top down profile]:\n"
         "  Calls occupying less than 1.0% of all ticks are not shown.\n\n"
         "  ticks   total     self  name\n";
  std::vector<std::pair<CallTree::NodeId, size_t>> pending = {{CallTree::NodeId::kRoot, 0}};
  // The functions in the current run of deep calls that neither branch nor take time.
  absl::flat_hash_set<std::optional<FunctionId>> passed_through;
  while (!pending.empty()) {
    const auto [id, depth] = pending.back();
    pending.pop_back();
    const CallTree::Node& node = tree[id];
    if (PercentOf(node.total_ticks, whole) < kCutoffPercent) continue;
    const bool passes_through =
        depth > kMaxIndentedDepth && node.self_ticks == 0 && node.children.size() == 1;
    if (!passes_through) passed_through.clear();
    const bool recurs = passes_through && !passed_through.insert(node.function).second;
    if (depth > 0 && !recurs) {
      out << TicksAndPercentColumns(node.total_ticks, whole) << TicksColumn(node.self_ticks)
          << std::string(2 * (std::min(depth, kMaxIndentedDepth) - 1), ' ');
      if (depth > kMaxIndentedDepth) out << '[' << depth << "] ";
      out << Printable(DescribeFunction(profile, node.function)) << '\n';
    }
    for (size_t i = node.children.size(); i-- > 0;) {
      pending.emplace_back(node.children[i], depth + 1);
    }
  }
}

absl::Status PrintCallersAndCallees(const Profile& profile, std::string_view name,
                                    std::ostream& out) {
  const auto totals = TotalTicksByKey<FunctionId>(
      profile, [&](StackId stack) { return TopFunction(profile, stack); });
  std::vector<std::pair<uint64_t, FunctionId>> exact, partial;
  for (const auto& [id, ticks] : totals) {
    if (profile[id].name == name) {
      exact.emplace_back(ticks, id);
    } else if (DescribeFunction(profile, id).find(name) != std::string::npos) {
      partial.emplace_back(ticks, id);
    }
  }
  auto& chosen = exact.empty() ? partial : exact;
  if (chosen.empty()) {
    return absl::NotFoundError(
        absl::StrCat("no function with ticks matches \"", std::string(name), "\""));
  }
  std::sort(chosen.begin(), chosen.end());
  SortHeaviestFirst(chosen);

  using Call = std::pair<std::optional<FunctionId>, FunctionId>;
  const auto calls = TotalTicksByKey<Call>(profile, [&](StackId stack) {
    return Call(TopFunction(profile, profile[stack].caller), *TopFunction(profile, stack));
  });
  struct Neighbours {
    uint64_t self_ticks = 0;
    std::vector<CountedName> callers, callees;
  };
  absl::flat_hash_map<std::optional<FunctionId>, Neighbours> around;
  for (const auto& [ticks, id] : chosen) around[id];
  for (const auto& [call, ticks] : calls) {
    if (const auto it = around.find(call.second); it != around.end()) {
      it->second.callers.emplace_back(ticks, DescribeFunction(profile, call.first));
    }
    if (const auto it = around.find(call.first); it != around.end()) {
      it->second.callees.emplace_back(ticks, DescribeFunction(profile, call.second));
    }
  }
  uint64_t whole = 0;
  for (const Profile::Sample& sample : profile.samples()) {
    whole += sample.ticks;
    const auto it = around.find(TopFunction(profile, sample.stack));
    if (it != around.end()) it->second.self_ticks += sample.ticks;
  }

  for (const auto& [ticks, id] : chosen) {
    Neighbours& neighbours = around[id];
    out << "\n [" << Printable(DescribeFunction(profile, id)) << "]:\n"
        << TicksAndPercentColumns(ticks, whole) << "total\n"
        << TicksAndPercentColumns(neighbours.self_ticks, whole) << "self\n";
    PrintNeighbours("Callers", std::move(neighbours.callers), ticks, out);
    PrintNeighbours("Callees", std::move(neighbours.callees), ticks, out);
  }
  return absl::OkStatus();
}

absl::Status PrintAnnotatedSource(const Profile& profile, std::string_view url_part,
                                  std::ostream& out) {
  using Line = std::pair<ScriptId, int>;
  const auto line_of = [&](StackId stack) -> std::optional<Line> {
    const Profile::Frame& frame = profile[profile[stack].frame];
    if (frame.line == kNoPosition) return std::nullopt;
    return Line(profile[frame.function].script, frame.line);
  };
  std::map<ScriptId, ScriptLines> scripts;
  for (const auto& [line, ticks] : TotalTicksByKey<Line>(profile, line_of)) {
    scripts[line.first][line.second].total = ticks;
  }
  for (const Profile::Sample& sample : profile.samples()) {
    if (sample.stack == StackId::kEmpty) continue;
    if (const auto line = line_of(sample.stack)) {
      scripts[line->first][line->second].self += sample.ticks;
    }
  }

  std::vector<std::pair<uint64_t, ScriptId>> chosen;
  for (const auto& [id, lines] : scripts) {
    if (profile[id].url.find(url_part) == std::string::npos) continue;
    chosen.emplace_back(0, id);
    for (const auto& [line, counts] : lines) chosen.back().first += counts.self;
  }
  if (chosen.empty()) {
    return absl::NotFoundError(url_part.empty() ? "no tick has a source line"
                                                : absl::StrCat("no script with ticks matches \"",
                                                               std::string(url_part), "\""));
  }
  SortHeaviestFirst(chosen);
  for (const auto& [ticks, id] : chosen) PrintScript(profile[id], scripts[id], out);
  return absl::OkStatus();
}

}  // namespace tickvm
