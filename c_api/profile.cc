// Reading and writing a finished profile.
#include "c_api/profile.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "tickvm/call_tree.h"
#include "tickvm/export.h"
#include "tickvm/status_macros.h"

namespace tickvm::c_api {

extern "C" {

void tickvm_profile_free(tickvm_profile* profile) { delete profile; }

tickvm_status tickvm_profile_save(const tickvm_profile* profile, const char* path) {
  return Guard<tickvm_status>(
      [&] { return SaveProfile(*Require(profile).profile, StringAt(path)); });
}

char* tickvm_profile_export(const tickvm_profile* profile, const char* format, size_t* size) {
  return GuardText(size, [&]() -> absl::StatusOr<std::string> {
    const ProfileFormat parsed = TICKVM_TRY(ParseProfileFormat(TextAt(format)));
    const Profile& whole = *Require(profile).profile;
    TICKVM_TRY(CheckFormatHolds(parsed, whole.unit()));
    return ExportProfile(whole, parsed);
  });
}

size_t tickvm_profile_hottest(const tickvm_profile* profile, tickvm_hot_function* functions,
                              size_t capacity) {
  return Guard<size_t>([&] {
    const Profile& whole = Require(profile).shown();
    const CallTree tree = CallTree::BottomUp(whole, /*max_depth=*/1);
    const std::vector<CallTree::NodeId>& hottest = tree.root().children;
    const auto total = static_cast<double>(std::max<int64_t>(tree.root().total_time.count(), 1));
    const size_t count = std::min(capacity, hottest.size());
    for (size_t i = 0; i < count; ++i) {
      const CallTree::Node& node = tree[hottest[i]];
      const Profile::Function& function = whole[node.function.value()];
      functions[i] = {
          .name = function.name.c_str(),
          .url = function.script == ScriptId::kNone ? "" : whole[function.script].url.c_str(),
          .line = function.line,
          .samples = node.self_ticks,
          .share = static_cast<double>(node.self_time.count()) / total};
    }
    return count;
  });
}

}  // extern "C"

}  // namespace tickvm::c_api
