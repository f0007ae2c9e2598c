// Where optimized code was left.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "log/views/rows.h"
#include "log/views/views.h"
#include "profiler/io/text.h"

namespace tickvm {

void PrintDeopts(const Profile& profile, std::ostream& out, bool is_range_of_log) {
  // By text, which joins the exits of a function's several tiers.
  std::map<std::string, uint64_t> counts;
  for (const Profile::Site& site : profile.sites()) {
    if (site.kind != Profile::SiteKind::kDeopt) continue;
    const Profile::Frame& frame = profile[site.frame];
    const Profile::Function& function = profile[frame.function];
    std::string place = absl::StrCat(std::string(exporter::DisplayName(function)), " ",
                                     profile[function.script].url);
    if (frame.line != kNoPosition) absl::StrAppend(&place, ":", frame.line, ":", frame.column);
    counts[absl::StrCat(place, "  ", site.detail, " (", site.type, ")")] += site.count;
  }
  std::vector<std::pair<std::string, uint64_t>> rows(counts.begin(), counts.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  out << "\n [Exits from optimized code]:\n";
  if (rows.empty()) {
    out << (is_range_of_log ? "  The log records none within --range.\n"
                            : "  The input records none. Only tick logs have them, and Node's only "
                              "with --log-deopt.\n");
    return;
  }
  out << "  count  place and reason\n";
  for (const auto& [text, count] : rows) out << TicksColumn(count) << Printable(text) << '\n';
}

}  // namespace tickvm
