// Writes values as JSON text.

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_format.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "vm/builtins/array_elements.h"
#include "vm/builtins/json.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/objects/string_limit.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

constexpr uint32_t kMaxJsonIndent = 10;
constexpr size_t kShallowJsonDepth = 64;

template <typename Unit>
void AppendJsonText(std::span<const Unit> text, StringBuilder& out) {
  const Unit* const end = text.data() + text.size();
  for (const Unit* next = text.data();;) {
    const Unit* const special = SkipPlainJsonText(next, end);
    out.Append(StringView{next, static_cast<uint32_t>(special - next), sizeof(Unit) == 2});
    if (special == end) return;
    next = special + 1;
    const auto escaped = std::find(kJsonEscapedUnits.begin(), kJsonEscapedUnits.end(), *special);
    if (escaped != kJsonEscapedUnits.end()) {
      out.AppendCodeUnit('\\');
      out.AppendCodeUnit(kJsonEscapeLetters[escaped - kJsonEscapedUnits.begin()]);
    } else if (U16_IS_LEAD(*special) && next != end && U16_IS_TRAIL(*next)) {
      out.AppendCodeUnit(*special);
      out.AppendCodeUnit(*next++);
    } else {
      out.Append(absl::StrFormat("\\u%04x", int{*special}));
    }
  }
}

// A Number or String object as the primitive that it converts to; any other value as it is.
Result<Value> ConvertJsonWrapper(Isolate& vm, Handle<> value) {
  if (value->HasType(CellType::kNumberWrapper)) return Value::Number(TRY(ToNumber(vm, value)));
  if (value->HasType(CellType::kStringWrapper)) return ToString(vm, value);
  return *value;
}

bool HasJsonForm(Value value) {
  return !value.IsUndefined() && !value.IsSymbol() && !IsCallable(value);
}

class JsonWriter {
 public:
  JsonWriter(Isolate& vm, Handle<> replacer)
      : vm_(vm), replacer_(replacer), allowed_keys_(vm), open_containers_(vm) {
    line_break_.AppendCodeUnit('\n');
  }

  Result<Value> WriteAll(Handle<> whole, Handle<> space) {
    has_allowed_keys_ = TRY(IsArray(vm_, *replacer_));
    if (has_allowed_keys_) TRY(ReadAllowedKeys());
    TRY(ReadIndent(space));
    const Root holder(vm_, JSObject::NewPlain(vm_));
    if (IsCallable(*replacer_)) holder->Put(Name<"">(vm_), *whole);
    Root value(vm_, *whole);
    TRY(Prepare(holder, Name<"">(vm_), value));
    if (!HasJsonForm(*value)) return Value::Undefined();
    TRY(WriteValue(value));
    return out_.Finish(vm_);
  }

 private:
  Result<void> ReadAllowedKeys() {
    const Handle<JSObject> list = replacer_.Cast<JSObject>();
    const uint64_t length = TRY(LengthOfArrayLike(vm_, list));
    absl::flat_hash_set<PropertyKey> seen;
    for (uint64_t i = 0; i < length; ++i) {
      const Root item(vm_, TRY(GetElement(vm_, list, i)));
      const Value primitive =
          Unwrap(Unwrap(*item, CellType::kNumberWrapper), CellType::kStringWrapper);
      if (!primitive.IsString() && !primitive.IsNumber()) continue;
      const PropertyKey key = KeyFromString(vm_, TRY(ToString(vm_, item)));
      if (seen.insert(key).second) allowed_keys_.push_back(key.word());
    }
    return {};
  }

  Result<void> ReadIndent(Handle<> space) {
    const Value value = TRY(ConvertJsonWrapper(vm_, space));
    if (value.IsNumber() && value.AsNumber() >= 1) {
      indent_.assign(static_cast<size_t>(std::min<double>(value.AsNumber(), kMaxJsonIndent)), ' ');
    } else if (String* const text = value.TryAs<String>()) {
      indent_ = text->Substring(0, std::min(text->length, kMaxJsonIndent))->ToUtf16();
    }
    return {};
  }

  // Applies `toJSON` and the replacer, and takes a primitive out of its wrapper.
  Result<void> Prepare(Handle<JSObject> holder, PropertyKey key, Root<>& value) {
    if (value->IsObject() || value->IsBigInt()) {
      const Root method(vm_, TRY(Get(vm_, value, Name<"toJSON">(vm_))));
      if (IsCallable(*method)) value = TRY(Call(vm_, method, *value, {KeyToValue(vm_, key)}));
    }
    if (IsCallable(*replacer_)) {
      value = TRY(Call(vm_, replacer_, *holder, {KeyToValue(vm_, key), *value}));
    }
    if (value->IsObject()) {
      const Value converted = TRY(ConvertJsonWrapper(vm_, value));
      value = Unwrap(Unwrap(converted, CellType::kBooleanWrapper), CellType::kBigIntWrapper);
    }
    return {};
  }

  void WriteString(String* string) {
    out_.AppendCodeUnit('"');
    string->View().Visit([this](auto units) { AppendJsonText(units, out_); });
    out_.AppendCodeUnit('"');
  }

  // Anything without a JSON form is written as null.
  Result<void> WriteValue(Handle<> value) {
    if (value->IsString()) {
      WriteString(value->As<String>());
    } else if (value->IsNumber() && std::isfinite(value->AsNumber())) {
      NumberBuffer buffer;
      out_.Append(FormatNumber(*value, buffer));
    } else if (value->IsObject() && !IsCallable(*value)) {
      return WriteContainer(value.Cast<JSObject>());
    } else if (value->IsBigInt()) {
      return ThrowTypeError(vm_, "Do not know how to serialize a BigInt");
    } else {
      out_.Append(!value->IsBoolean() ? "null" : value->IsTrue() ? "true" : "false");
    }
    return {};
  }

  void BreakLine() {
    if (indent_.empty()) return;
    const size_t length = 1 + indent_.size() * open_containers_.size();
    while (line_break_.length() < length) line_break_.Append(ViewOf(indent_));
    out_.Append(line_break_.View().Sub(0, length));
  }

  Result<void> BeginMember(size_t container_start) {
    TRY(CheckStringLength(vm_, out_));
    if (out_.length() != container_start) out_.AppendCodeUnit(',');
    BreakLine();
    return CheckInterrupts(vm_);
  }

  Result<void> WriteContainer(Handle<JSObject> container) {
    TRY(CheckStack(vm_));
    const bool is_deep = open_containers_.size() >= kShallowJsonDepth;
    const bool is_listed = is_deep && deep_hashes_.insert(container->IdentityHash()).second;
    const auto end =
        is_listed ? open_containers_.begin() + kShallowJsonDepth : open_containers_.end();
    if (std::find(open_containers_.begin(), end, Value(*container)) != end) {
      return ThrowTypeError(vm_, "Converting circular structure to JSON");
    }
    const bool is_array = TRY(IsArray(vm_, *container));
    out_.AppendCodeUnit(is_array ? '[' : '{');
    const size_t start = out_.length();
    open_containers_.push_back(*container);
    TRY(is_array ? WriteElements(container) : WriteProperties(container));
    open_containers_.pop_back();
    if (is_listed) deep_hashes_.erase(container->IdentityHash());
    if (out_.length() != start) BreakLine();
    out_.AppendCodeUnit(is_array ? ']' : '}');
    return {};
  }

  Result<void> WriteElements(Handle<JSObject> array) {
    const uint64_t length = TRY(LengthOfArrayLike(vm_, array));
    const size_t start = out_.length();
    Root<> value(vm_);
    // The text outgrows any string before the index outgrows a key.
    for (uint32_t i = 0; i < length; ++i) {
      TRY(BeginMember(start));
      value = TRY(GetElement(vm_, array, i));
      TRY(Prepare(array, PropertyKey::Index(i), value));
      TRY(WriteValue(value));
    }
    return {};
  }

  // `known` is the property's value, or the hole if it has yet to be read.
  Result<void> WriteProperty(Handle<JSObject> object, PropertyKey key, Value known, size_t start) {
    Root value(vm_, known.IsHole() ? TRY(Get(vm_, object, key)) : known);
    TRY(Prepare(object, key, value));
    if (!HasJsonForm(*value)) return {};
    TRY(BeginMember(start));
    WriteString(KeyToValue(vm_, key).As<String>());
    out_.AppendCodeUnit(':');
    if (!indent_.empty()) out_.AppendCodeUnit(' ');
    return WriteValue(value);
  }

  Result<void> WriteProperties(Handle<JSObject> object) {
    const size_t start = out_.length();
    const Root shape(vm_, object->shape());
    if (has_allowed_keys_ || shape->is_unique || object->type != CellType::kObject ||
        object->elements->length != 0) {
      RootedVector own_keys(vm_);
      if (!has_allowed_keys_) TRY(EnumerableOwnKeys(vm_, object, own_keys));
      for (const Value word : has_allowed_keys_ ? allowed_keys_ : own_keys) {
        TRY(WriteProperty(object, PropertyKey::FromWord(word), Value::Hole(), start));
      }
      return {};
    }
    // A shared shape never changes, so it serves as the list of keys.
    for (size_t i = 0, count = shape->properties().size(); i < count; ++i) {
      const auto [key, info] = shape->properties()[i];
      if (!key.IsAtom() || (info.attributes & kEnumerable) == 0) continue;
      const bool in_slot = object->shape() == *shape && (info.attributes & kAccessor) == 0;
      TRY(WriteProperty(object, key, in_slot ? *object->SlotAt(info.slot) : Value::Hole(), start));
    }
    return {};
  }

  Isolate& vm_;
  const Handle<> replacer_;
  bool has_allowed_keys_ = false;
  RootedVector allowed_keys_;
  RootedVector open_containers_;
  // Of those past kShallowJsonDepth, so that looking for a cycle need not go through them all.
  absl::flat_hash_set<uint32_t> deep_hashes_;
  std::u16string indent_;
  // A newline and the deepest indentation so far.
  StringBuilder line_break_;
  StringBuilder out_;
};

}  // namespace

Result<Value> StringifyJson(Isolate& vm, Handle<> value, Handle<> replacer, Handle<> space) {
  return JsonWriter(vm, replacer).WriteAll(value, space);
}

}  // namespace tickvm::js
