// Reading and writing a finished profile.
#include "c_api/profile.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "profiler/model/charging.h"
#include "tickvm/export.h"
#include "tickvm/status_macros.h"

namespace tickvm::c_api {
namespace {

struct OwnCost {
  FunctionId function{};
  uint64_t samples = 0;
  Nanoseconds weight{};
};

// The heaviest first, and charged as tickproc does.
std::vector<OwnCost> OwnCostsInOrder(const Profile& profile) {
  const std::vector<StackId> charged = ChargedStacks(profile);
  std::vector<OwnCost> costs(profile.functions().size());
  for (const Profile::Sample& sample : profile.samples()) {
    if (sample.stack == StackId::kEmpty) continue;
    const FunctionId function = profile[profile[charged[IndexOf(sample.stack)]].frame].function;
    OwnCost& cost = costs[IndexOf(function)];
    cost = {function, cost.samples + sample.ticks, cost.weight + sample.weight};
  }
  std::erase_if(costs, [](const OwnCost& cost) { return cost.samples == 0; });
  std::ranges::stable_sort(costs, std::greater<>(), &OwnCost::weight);
  return costs;
}

}  // namespace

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
    const std::vector<OwnCost> hottest = OwnCostsInOrder(whole);
    Nanoseconds total{};
    for (const OwnCost& cost : hottest) total += cost.weight;
    const size_t count = std::min(capacity, hottest.size());
    for (size_t i = 0; i < count; ++i) {
      const Profile::Function& function = whole[hottest[i].function];
      functions[i] = {
          .name = function.name.c_str(),
          .url = function.script == ScriptId::kNone ? "" : whole[function.script].url.c_str(),
          .line = function.line,
          .samples = hottest[i].samples,
          .share = static_cast<double>(hottest[i].weight.count()) /
                   static_cast<double>(std::max<int64_t>(total.count(), 1))};
    }
    return count;
  });
}

}  // extern "C"

}  // namespace tickvm::c_api
