#include "profiler/unwind/unwind_rule.h"

#include <utility>

namespace tickvm {

UnwindRule UnwindRule::Of(Kind kind, int64_t cfa_offset, std::optional<int64_t> return_address,
                          ForEachFp<std::optional<int64_t>> fp) {
  constexpr int64_t kWordBytes = sizeof(Word);
  const auto is_slot = [](int64_t offset) { return offset < 0 && offset % kWordBytes == 0; };
  if (return_address && !is_slot(*return_address)) return {};
  const int64_t depth = -(return_address.value_or(0) / kWordBytes);
  if (!signal_safe::kHasLinkRegister && depth != 1) return {};
  if (!std::in_range<int32_t>(cfa_offset) || !std::in_range<uint16_t>(depth)) return {};
  if (kind == Kind::kFromSp && cfa_offset < depth * kWordBytes) return {};

  UnwindRule rule{.cfa_offset = static_cast<int32_t>(cfa_offset),
                  .return_depth = static_cast<uint16_t>(depth),
                  .kind = kind};
  for (size_t i = 0; i < fp.size(); ++i) {
    if (!fp[i]) continue;
    const int64_t slot = *fp[i] / kWordBytes + depth;
    if (!is_slot(*fp[i]) || slot == 0 || !std::in_range<int8_t>(slot)) return {};
    rule.fp_slot[i] = static_cast<int8_t>(slot);
  }
  return rule;
}

}  // namespace tickvm
