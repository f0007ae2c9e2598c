#include "vm/code/static_code.h"

#include <algorithm>

#include "vm/code/frame_rules.h"

namespace tickvm::js {

CodeRegion InstallStaticCode(IsolateData& vm) {
  const auto fill = [](const auto& offsets, auto& table) {
    static_assert(sizeof offsets / sizeof offsets[0] <= sizeof table / sizeof table[0]);
    std::ranges::transform(offsets, table.begin(),
                           [](uint32_t offset) { return kStaticCode.start + offset; });
  };
  fill(kStaticCode.stubs, vm.stubs);
  fill(kStaticCode.handlers, vm.handlers);
  fill(kStaticCode.subroutines, vm.subroutines);
  return {reinterpret_cast<Address>(kStaticCode.start), kStaticCode.size, kStaticCode.rules,
          FrameRules().data(), FrameRules().size()};
}

FrameType FrameTypeAt(const std::byte* return_address) {
  const size_t offset =
      reinterpret_cast<Address>(return_address) - reinterpret_cast<Address>(kStaticCode.start);
  if (offset >= kStaticCode.size) return FrameType::kJit;
  if (offset < kStaticCode.interpreter_size) return FrameType::kInterpreted;
  return kStaticCode.rules[offset] == RuleIndex(FrameLink::kLinked, FrameRole::kEntry)
             ? FrameType::kEntry
             : FrameType::kStub;
}

}  // namespace tickvm::js
