#include "profiler/processor/stack_weaver.h"

#include <algorithm>
#include <utility>

namespace tickvm {
namespace {

bool ReachesRoot(const DecodedSample& sample) {
  return sample.walk_end == WalkEnd::kComplete || sample.walk_end == WalkEnd::kGuessed;
}

// On 32-bit ARM, the low bit of a pointer to a function says that its code is Thumb.
bool PointsTo(Address pointer, Address function) {
  return function != 0 && (pointer | 1) == (function | 1);
}

}  // namespace

bool StackWeaver::IsInInterpreter(const DecodedSample& sample) const {
  const auto is_entry = [this](Address pc) { return IsEntryPoint(FunctionAround(pc)); };
  return !ReachesRoot(sample) || std::any_of(sample.stack.rbegin(), sample.stack.rend(), is_entry);
}

void StackWeaver::Weave(std::span<const ReportedFrame> reported, DecodedSample& sample) const {
  std::vector<Address> woven;
  woven.reserve(sample.stack.size() + reported.size());
  auto next = reported.rbegin();
  bool in_interpreter = !ReachesRoot(sample);
  for (auto pc = sample.stack.rbegin(); pc != sample.stack.rend(); ++pc) {
    const Address function = FunctionAround(*pc);
    const auto called = std::find_if(next, reported.rend(), [&](const ReportedFrame& frame) {
      return PointsTo(frame.native_function, function);
    });
    if (called != reported.rend()) {
      while (next <= called) woven.push_back((next++)->place);
      in_interpreter = false;
    } else if (IsEntryPoint(function)) {
      in_interpreter = true;
    }
    if (!in_interpreter) woven.push_back(*pc);
  }
  for (; next != reported.rend(); ++next) woven.push_back(next->place);
  std::reverse(woven.begin(), woven.end());
  sample.stack = std::move(woven);
}

Address StackWeaver::FunctionAround(Address pc) const {
  const auto place = index_.space().Find(pc);
  return place.native && place.native->symbol ? pc - place.offset : 0;
}

bool StackWeaver::IsEntryPoint(Address function) const {
  return std::ranges::any_of(entry_points_,
                             [&](Address entry) { return PointsTo(entry, function); });
}

}  // namespace tickvm
