// Source lines with their ticks.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "log/views/rows.h"
#include "log/views/views.h"
#include "profiler/io/sources.h"
#include "profiler/io/text.h"
#include "profiler/model/charging.h"

namespace tickvm {
namespace {

struct AnnotatedLine {
  SelfAndTotal time;
  std::map<std::string, uint64_t> notes;  // With how often each applied.
};

struct AnnotatedScript {
  Nanoseconds self{};
  bool has_time = false;
  std::map<int, AnnotatedLine> lines;
};

std::string ShownSourceLine(std::string_view line) {
  // A minified script is one line.
  constexpr size_t kMaxLength = 160;
  size_t length = std::min(line.size(), kMaxLength);
  while (length > 0 && length < line.size() && (line[length] & 0xC0) == 0x80) --length;
  const std::string text = absl::StrReplaceAll({line.data(), length}, {{"\t", "    "}});
  return Printable(text) + (length < line.size() ? "..." : "");
}

// Lines that were dealt out say nothing of which sample was the long one, so then each of a
// function's samples counts the same.
std::vector<Nanoseconds> TimeForLines(const Profile& profile) {
  if (profile.info().facts.lines_by_sample) return ChargedWeightByStack(profile);
  const auto function_of = [&](const Profile::Sample& sample) {
    return IndexOf(profile[profile[sample.stack].frame].function);
  };
  std::vector<std::pair<Nanoseconds, int64_t>> sums(profile.functions().size());
  for (const Profile::Sample& sample : profile.samples()) {
    sums[function_of(sample)].first += sample.weight;
    sums[function_of(sample)].second += sample.ticks;
  }
  std::vector<Nanoseconds> times(profile.stacks().size());
  for (const Profile::Sample& sample : profile.samples()) {
    const auto [time, ticks] = sums[function_of(sample)];
    times[IndexOf(sample.stack)] += time / ticks * sample.ticks;
  }
  return times;
}

std::string NoteOfSite(const Profile::Site& site, int column) {
  const std::string what = site.kind == Profile::SiteKind::kDeopt
                               ? absl::StrCat("deoptimized: ", site.detail)
                               : absl::StrCat("megamorphic: ", site.type,
                                              site.detail.empty() ? "" : " of ", site.detail);
  return column == kNoPosition ? what : absl::StrCat(what, ", column ", column);
}

std::map<ScriptId, AnnotatedScript> AnnotateScripts(const Profile& profile) {
  using Line = std::pair<ScriptId, int>;
  const auto line_of = [&](FrameId id) -> std::optional<Line> {
    const Profile::Frame& frame = profile[id];
    if (frame.line == kNoPosition) return std::nullopt;
    return Line(profile[frame.function].script, frame.line);
  };
  std::map<ScriptId, AnnotatedScript> scripts;
  for (const auto& [line, sum] : SumByKey<Line>(profile, TimeForLines(profile), [&](StackId stack) {
         return line_of(profile[stack].frame);
       })) {
    AnnotatedScript& script = scripts[line.first];
    script.lines[line.second].time = sum;
    script.self += sum.self;
    script.has_time = true;
  }
  for (const Profile::Site& site : profile.sites()) {
    if (const std::optional<Line> line = line_of(site.frame)) {
      scripts[line->first]
          .lines[line->second]
          .notes[NoteOfSite(site, profile[site.frame].column)] += site.count;
    }
  }
  return scripts;
}

void PrintScript(const Profile& profile, ScriptId id, const exporter::ScriptSource& source,
                 const std::map<int, AnnotatedLine>& lines, std::ostream& out) {
  constexpr int64_t kContextLines = 2;
  const bool has_totals = profile.info().facts.caller_lines;
  const std::string no_counts(has_totals ? 18 : 9, ' ');
  const std::vector<std::string_view> text =
      exporter::SplitSourceLines(source.text ? exporter::WithoutBom(*source.text) : "");
  out << "\n [" << Printable(profile[id].url) << "]:\n";
  if (!source.Warning().empty()) out << "  " << source.Warning() << '\n';
  if (source.state == exporter::SourceState::kMissing) {
    out << "  The input does not hold this script's text, and no source file here has its name.\n";
  }
  out << (profile.info().heap ? "self kB" : "   self");
  if (has_totals) out << (profile.info().heap ? " total kB" : "    total");
  out << "      line\n";
  int64_t printed = 0;
  for (const auto& entry : lines) {
    const int64_t first = std::max(printed + 1, entry.first - kContextLines);
    if (printed > 0 && first > printed + 1 && source.text) out << no_counts << "     ...\n";
    printed = std::min<int64_t>(entry.first + kContextLines, INT32_MAX);
    for (int64_t number = first; number <= printed; ++number) {
      const auto it = lines.find(static_cast<int>(number));
      const bool has_text = number < std::ssize(text);
      if (it == lines.end() && !has_text) continue;
      if (it == lines.end() || it->second.time.total == Nanoseconds::zero()) {
        out << no_counts;
      } else {
        out << TimeAsTicksColumn(profile, it->second.time.self);
        if (has_totals) out << TimeAsTicksColumn(profile, it->second.time.total);
      }
      out << absl::StrFormat("%8d", number);
      if (has_text && !text[number].empty()) out << "  " << ShownSourceLine(text[number]);
      if (it != lines.end()) {
        for (const auto& [note, count] : it->second.notes) {
          out << "  <- " << Printable(note) << " (" << count << "x)";
        }
      }
      out << '\n';
    }
  }
}

std::string WhyNoBytesToAnnotate(const Profile& profile, HeapKind kind, bool has_lines,
                                 std::string_view url_part) {
  const char* const state = kind == HeapKind::kLive ? "was alive at the end" : "was allocated";
  if (profile.samples().empty())
    return absl::StrCat("nothing to annotate: no sampled object ", state);
  if (!has_lines) return "no sample has a source line";
  return absl::StrCat("no sampled object from a script that matches \"", std::string(url_part),
                      "\" ", state);
}

}  // namespace

absl::Status PrintAnnotatedSource(const Profile& profile, std::string_view url_part,
                                  std::ostream& out) {
  std::map<ScriptId, AnnotatedScript> scripts = AnnotateScripts(profile);
  std::vector<ScriptId> chosen;
  for (const auto& [id, script] : scripts) {
    // Node's own start-up has many sites that cost nothing.
    const bool is_wanted = script.has_time || !url_part.empty() || profile.samples().empty();
    if (is_wanted && profile[id].url.find(url_part) != std::string::npos) chosen.push_back(id);
  }
  if (const std::optional<Profile::HeapInfo>& heap = profile.info().heap; heap && chosen.empty()) {
    return absl::NotFoundError(
        WhyNoBytesToAnnotate(profile, heap->kind, !scripts.empty(), url_part));
  }
  if (scripts.empty() && !profile.info().facts.lines_by_sample) {
    return absl::NotFoundError(
        "no tick has a source line: this file counts lines only for its whole run, not for a "
        "range");
  }
  if (chosen.empty()) {
    return absl::NotFoundError(url_part.empty() ? "no tick has a source line"
                                                : absl::StrCat("no script with ticks matches \"",
                                                               std::string(url_part), "\""));
  }
  std::stable_sort(chosen.begin(), chosen.end(),
                   [&](ScriptId a, ScriptId b) { return scripts[a].self > scripts[b].self; });
  if (!profile.info().facts.caller_lines) {
    out << "The input does not say on which line a call was made, so lines have no totals.\n";
  }
  const exporter::SourceFinder sources(profile);
  for (const ScriptId id : chosen)
    PrintScript(profile, id, sources.Find(id), scripts[id].lines, out);
  return absl::OkStatus();
}

}  // namespace tickvm
