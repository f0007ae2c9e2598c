// Objects that are not allocated, because nothing needs their address.
//
// A pass takes each new object for such a one, with its fields in registers. If it is then stored,
// compared, passed to a real call, or alive at a call or a loop's header, it has escaped, and the
// next pass allocates it. One that has not is made only if the frame leaves JIT code while it is
// alive.

#include <algorithm>

#include "vm/heap/isolate.h"
#include "vm/jit/jit_tier.h"

namespace tickvm::js {
namespace {

constexpr uint32_t kMostFields = 10;

}  // namespace

bool JitTier::TrySetVirtual(const Shape& shape, std::optional<OperandIndex> values) {
  const Findings& findings = compilation_.findings;
  if (!compilation_.inlines || findings.has_given_up_on_objects) return false;
  const uint32_t count = values ? Encoded(*values) : shape.inline_capacity;
  const std::optional<uint32_t> first = state_.FreeFields(count);
  CodePath path = PathOf(index_);
  if (count > kMostFields || !first || findings.escapes.contains(path)) return false;

  const VirtualObject& object =
      compilation_.virtual_objects.emplace_back(std::move(path), VirtualObject{*first, count})
          .second;
  for (uint32_t i = 0; i < count; ++i) {
    if (values) {
      StoreInField(object.Field(i), RegisterOf(EntryOf(*values, static_cast<int>(i))));
    } else {
      state_.DefineConstant(object.Field(i), Value::Hole());
    }
  }
  state_.DefineVirtual(RegisterOf(OperandAt(0)), object, shape.id());
  return true;
}

bool JitTier::TrySetVirtualArray(OperandIndex elements) {
  for (int i = 0; i < Encoded(elements); ++i) {
    if (Overlap(FactsOf(EntryOf(elements, i)).types, Types::kHole)) return false;
  }
  return TrySetVirtual(*code_.isolate().array_shape, elements);
}

void JitTier::StoreInField(Register field, Register value) {
  if (const VirtualObject* const stored = state_.Peek(value).facts.unmade) stored->escapes = true;
  state_.Copy(field, value);
}

std::optional<Register> JitTier::VirtualField(std::optional<OperandIndex> holder,
                                              Variable variable) const {
  const VirtualObject* const object = holder ? FactsOf(*holder).unmade : nullptr;
  if (object == nullptr) return std::nullopt;
  const uint32_t index = (variable.which - sizeof(JSObject)) / kWordSize;
  if (variable.kind == Variable::Kind::kInlineSlot && index < object->field_count &&
      FactsOf(*holder).shape != code_.isolate().array_shape->id()) {
    return object->Field(index);
  }
  object->escapes = true;
  return std::nullopt;
}

bool JitTier::TryVirtualElement(OperandIndex array, OperandIndex index,
                                std::optional<Value> beyond) {
  const ValueFacts facts = FactsOf(array);
  const std::optional<Value> which = FactsOf(index).constant;
  if (facts.unmade == nullptr || facts.shape != code_.isolate().array_shape->id() || !which ||
      !which->IsInt32()) {
    return false;
  }
  if (const auto at = static_cast<uint32_t>(which->AsInt32()); at < facts.unmade->field_count) {
    state_.Copy(RegisterOf(OperandAt(0)), facts.unmade->Field(at));
    return true;
  }
  if (beyond) SetConstant(*beyond);
  return beyond.has_value();
}

void JitTier::AddVirtualRecoveries(const FrameState& state, const Site& site) {
  const Bindings& bindings = state.bindings();
  for (const Binding& binding : bindings) {
    const VirtualObject* const object = binding.facts.unmade;
    if (object == nullptr || !site.live_registers.Contains(binding.reg)) continue;
    const Binding& first = *std::ranges::find_if(bindings, [&](const Binding& alias) {
      return alias.facts.unmade == object && site.live_registers.Contains(alias.reg);
    });
    if (binding.facts.shape == ShapeId{}) {
      object->escapes = true;
    } else if (&first != &binding) {
      code_.recoveries.push_back(
          {binding.reg, Recovery::From::kOtherSlot, static_cast<int32_t>(first.reg)});
    } else {
      Shape* const shape = PinnedAt<Shape>(code_.isolate(), binding.facts.shape);
      code_.recoveries.push_back(
          {binding.reg, Recovery::From::kNewObject, static_cast<int32_t>(code_.unmade.size())});
      code_.unmade.push_back(
          {shape, object->Field(0),
           shape->object_type == CellType::kArray ? object->field_count : shape->slot_count});
    }
  }
}

}  // namespace tickvm::js
