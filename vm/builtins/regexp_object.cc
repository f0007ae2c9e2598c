#include "vm/builtins/regexp_object.h"

#include <algorithm>

#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

Shape* RegExpShapeFor(Isolate& vm, JSObject* prototype) {
  return Shape::Initial(vm, JSRegExp::kType, sizeof(JSRegExp), prototype, 1)
      ->WithProperty(Name<"lastIndex">(vm), kWritable);
}

JSRegExp* NewRegExpOfShape(Isolate& vm, CompiledRegExp* compiled, Shape* shape) {
  auto* const regexp = static_cast<JSRegExp*>(JSObject::New(vm, shape));
  regexp->compiled = compiled;
  regexp->last_index() = Value::Int32(0);
  return regexp;
}

Result<String*> ToStringOrEmpty(Isolate& vm, Handle<> value) {
  if (value->IsUndefined()) return vm.empty_string;
  return ToString(vm, value);
}

}  // namespace

JSRegExp* JSRegExp::New(Isolate& vm, CompiledRegExp* compiled) {
  return NewRegExpOfShape(vm, compiled, vm.extension<RegExpProtocolGuard>().instance_shape());
}

JSRegExp* JSRegExp::NewWithPrototype(Isolate& vm, CompiledRegExp* compiled, JSObject* prototype) {
  if (prototype == *vm.intrinsic(Intrinsic::kRegExpPrototype)) return New(vm, compiled);
  return NewRegExpOfShape(vm, compiled, RegExpShapeFor(vm, prototype));
}

RegExpProtocolGuard::RegExpProtocolGuard(Isolate& vm)
    : instance_shape_(RegExpShapeFor(vm, *vm.intrinsic(Intrinsic::kRegExpPrototype))) {
  JSObject* const prototype = instance_shape_->prototype;
  const std::span<const PropertyEntry> properties = prototype->shape()->properties();
  VM_CHECK(properties.size() == kProtocolSize && prototype->shape()->inline_capacity == 0);
  for (size_t slot = 0; slot < kProtocolSize; ++slot) {
    keys_[slot] = properties[slot].key;
    originals_[slot] = prototype->SlotAt(slot);
  }
  VM_CHECK(AdoptPrototypeShape());
}

void RegExpProtocolGuard::Trace(Tracer& tracer) {
  tracer.VisitPinned(instance_shape_);
  tracer.VisitPinned(prototype_shape_);
  for (const PropertyKey key : keys_) tracer.VisitPinned(key);
  for (Value& original : originals_) tracer.Visit(original);
}

bool RegExpProtocolGuard::AdoptPrototypeShape() {
  Shape* const shape = instance_shape_->prototype->shape();
  for (uint32_t slot = 0; slot < kProtocolSize; ++slot) {
    const std::optional<PropertyInfo> found = shape->Find(keys_[slot]);
    if (!found || found->slot != slot) return false;
  }
  shape->cached = true;
  prototype_shape_ = shape;
  return true;
}

Result<void> SetLastIndex(Isolate& vm, Handle<JSObject> regexp, Value index) {
  if (regexp->shape() == vm.extension<RegExpProtocolGuard>().instance_shape()) {
    regexp.Cast<JSRegExp>()->last_index() = index;
    return {};
  }
  const Root rooted(vm, index);
  TRY(Set(vm, regexp, Name<"lastIndex">(vm), rooted));
  return {};
}

Result<bool> IsRegExp(Isolate& vm, Handle<> value) {
  if (!value->IsObject()) return false;
  const Value matcher = TRY(Get(vm, value, Name<"@@match">(vm)));
  return matcher.IsUndefined() ? value->Is<JSRegExp>() : ToBoolean(matcher);
}

Result<CompiledRegExp*> CompileRegExp(Isolate& vm, Handle<> pattern, Handle<> flags) {
  const Root source(vm, TRY(ToStringOrEmpty(vm, pattern)));
  String* const letters = TRY(ToStringOrEmpty(vm, flags));
  return CompiledRegExp::From(vm, *source, letters);
}

Result<JSRegExp*> RegExpCreate(Isolate& vm, Handle<> pattern, Handle<> flags) {
  return JSRegExp::New(vm, TRY(CompileRegExp(vm, pattern, flags)));
}

Result<String*> GetRegExpFlags(Isolate& vm, Handle<> regexp) {
  const Root flags(vm, TRY(Get(vm, regexp, Name<"flags">(vm))));
  return ToString(vm, flags);
}

bool ContainsFlag(String* flags, regexp::Flag flag) {
  const char16_t letter = regexp::Flags::kLetters[static_cast<size_t>(flag)];
  return flags->View().Visit(
      [letter](auto units) { return std::ranges::find(units, letter) != units.end(); });
}

}  // namespace tickvm::js
