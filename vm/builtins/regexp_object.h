// RegExp objects, and the test that lets built-ins skip their observable protocol.
#pragma once

#include <array>
#include <cstring>

#include "vm/builtins/compiled_regexp.h"
#include "vm/heap/isolate.h"
#include "vm/objects/object.h"

namespace tickvm::js {

struct JSRegExp : ObjectOfType<CellType::kRegExp> {
  static JSRegExp* New(Isolate& vm, CompiledRegExp* compiled);
  static JSRegExp* NewWithPrototype(Isolate& vm, CompiledRegExp* compiled, JSObject* prototype);

  // The `lastIndex` property cannot be deleted, so it stays in the first slot.
  Field<Value>& last_index() { return SlotAt(0); }

  Field<CompiledRegExp> compiled;
};

class RegExpProtocolGuard : public Extension {
 public:
  // `constructor`, `exec`, `flags`, a getter for each flag, and the five symbol methods. They are
  // the first properties of RegExp.prototype.
  static constexpr size_t kProtocolSize = 8 + regexp::Flags::kLetters.size();

  // Takes RegExp.prototype's present state for the original one.
  explicit RegExpProtocolGuard(Isolate& vm);
  void Trace(Tracer& tracer) override;

  Shape* instance_shape() const { return instance_shape_; }
  bool Admits(Value value) {
    if (!value.IsCell() || value.AsCell()->shape_id != instance_shape_->id()) return false;
    if (!value.As<JSRegExp>()->last_index()->IsInt32()) return false;
    JSObject* const prototype = instance_shape_->prototype;
    if (prototype->shape_id != prototype_shape_->id() && !AdoptPrototypeShape()) return false;
    return std::memcmp(prototype->overflow->values().data(), originals_.data(),
                       sizeof(originals_)) == 0;
  }

 private:
  // Fails unless the protocol's properties are all still in their slots.
  bool AdoptPrototypeShape();

  Shape* const instance_shape_;
  Shape* prototype_shape_ = nullptr;
  std::array<PropertyKey, kProtocolSize> keys_;
  std::array<Value, kProtocolSize> originals_;
};

// Whether `value` is a RegExp whose `exec`, flags and symbol methods are the built-in ones, and
// whose `lastIndex` is a writable int32. Running any JavaScript may change the answer.
inline bool IsUnmodifiedRegExp(Isolate& vm, Value value) {
  return value.HasType(CellType::kRegExp) && vm.extension<RegExpProtocolGuard>().Admits(value);
}

Result<void> SetLastIndex(Isolate& vm, Handle<JSObject> regexp, Value index);

// The specification's IsRegExp and RegExpCreate.
Result<bool> IsRegExp(Isolate& vm, Handle<> value);
Result<JSRegExp*> RegExpCreate(Isolate& vm, Handle<> pattern, Handle<> flags);
// Undefined stands for the empty string.
Result<CompiledRegExp*> CompileRegExp(Isolate& vm, Handle<> pattern, Handle<> flags);

// The `flags` property of any object, as a string.
Result<String*> GetRegExpFlags(Isolate& vm, Handle<> regexp);
bool ContainsFlag(String* flags, regexp::Flag flag);
inline bool ContainsUnicodeFlag(String* flags) {
  return ContainsFlag(flags, regexp::Flag::kUnicode) ||
         ContainsFlag(flags, regexp::Flag::kUnicodeSets);
}

}  // namespace tickvm::js
