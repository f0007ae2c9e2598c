#include "profiler/unwind/arm32/symbolic_frame.h"

#include <algorithm>
#include <optional>

namespace tickvm::arm32 {

using Form = Symbolic::Form;

SymbolicFrame::SymbolicFrame(Pause pause) {
  for (const Register known : {kThumbFp, kFp, kSp}) registers_[known] = {Form::kSum, known};
  if (pause != Pause::kInCall) registers_[kLink] = {Form::kSum, kLink};
}

Symbolic SymbolicFrame::Load(Symbolic address) const {
  if (address.form != Form::kSum) return {};
  const auto store = std::ranges::find(stores_, address, &std::pair<Symbolic, Symbolic>::first);
  if (store != stores_.end()) return store->second;
  return {Form::kLoaded, address.base, address.offset};
}

void SymbolicFrame::Store(Symbolic address, Symbolic value) {
  std::erase_if(stores_, [&](const auto& store) { return store.first == address; });
  stores_.emplace_back(address, value);
}

void SymbolicFrame::LoadAll(Symbolic address, RegisterList list) {
  for (int r = 0; r < kRegisterCount; ++r) {
    if (list >> r & 1) registers_[r] = Load(std::exchange(address, address.Plus(4)));
  }
}

void SymbolicFrame::StoreAll(Symbolic address, RegisterList list) {
  for (int r = 0; r < kRegisterCount; ++r) {
    if (list >> r & 1) Store(std::exchange(address, address.Plus(4)), registers_[r]);
  }
}

UnwindRule SymbolicFrame::RuleOfReturn(Symbolic return_address) const {
  const Symbolic cfa = registers_[kSp];
  if (cfa.form != Form::kSum || cfa.base == kLink) return {};

  bool is_expressible = true;
  // Where the caller's `r` is, if it is no longer in that register.
  const auto slot = [&](Symbolic value, Register r) -> std::optional<int64_t> {
    if (value == Symbolic{Form::kSum, r}) return std::nullopt;
    is_expressible &= value.form == Form::kLoaded && value.base == cfa.base;
    return static_cast<int32_t>(value.offset - cfa.offset);
  };
  const UnwindRule::Kind kind = cfa.base == kSp   ? UnwindRule::Kind::kFromSp
                                : cfa.base == kFp ? UnwindRule::Kind::kFromFp
                                                  : UnwindRule::Kind::kFromThumbFp;
  const UnwindRule rule =
      UnwindRule::Of(kind, static_cast<int32_t>(cfa.offset), slot(return_address, kLink),
                     {slot(registers_[kFp], kFp), slot(registers_[kThumbFp], kThumbFp)});
  return is_expressible ? rule : UnwindRule{};
}

}  // namespace tickvm::arm32
