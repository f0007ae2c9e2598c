#include "vm/intl/options.h"

#include <algorithm>

#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::js::intl {

Result<Options> Options::From(Isolate& vm, Handle<> bag, Primitives primitives) {
  const bool wraps = primitives == Primitives::kWrap && !bag->IsNull();
  if (bag->IsUndefined() || bag->IsObject() || wraps) return Options(vm, bag);
  return ThrowTypeError(vm, "Options must be an object, not ", Describe(vm, *bag));
}

Result<Value> Options::Read(std::string_view name) const {
  if (bag_->IsUndefined()) return Value::Undefined();
  const Root key(vm(), KeyFromUtf8(vm(), name));
  return Get(vm(), bag_, key);
}

Result<std::optional<bool>> Options::Flag(std::string_view name) const {
  const Value value = TRY(Read(name));
  return value.IsUndefined() ? std::nullopt : std::optional(ToBoolean(value));
}

Result<std::optional<std::string>> Options::Text(std::string_view name) const {
  const Root value(vm(), TRY(Read(name)));
  if (value->IsUndefined()) return std::optional<std::string>();
  return std::optional(TRY(ToString(vm(), value))->ToUtf8());
}

Result<std::optional<std::string>> Options::Text(std::string_view name,
                                                 bool (*is_valid)(std::string_view)) const {
  std::optional<std::string> text = TRY(Text(name));
  if (text && !is_valid(*text)) return Refuse(name, *text);
  return text;
}

Result<Choice> Options::Choose(std::string_view name, std::initializer_list<Choice> allowed,
                               Choice fallback) const {
  const Root value(vm(), TRY(Read(name)));
  return value->IsUndefined() ? fallback : ToChoice(name, value, allowed);
}

Result<Choice> Options::ToChoice(std::string_view name, Handle<> value,
                                 std::initializer_list<Choice> allowed) const {
  const std::string text = TRY(ToString(vm(), value))->ToUtf8();
  if (const Choice* const found = std::ranges::find(allowed, text); found != allowed.end())
    return *found;
  std::string list;
  for (const Choice choice : allowed) list.append(list.empty() ? "" : ", ").append(choice);
  return ThrowRangeError(vm(), "Invalid ", name, ": ", text, "; expected one of ", list);
}

Result<std::optional<int>> Options::Integer(std::string_view name, int least, int most) const {
  const Root value(vm(), TRY(Read(name)));
  return ToInteger(name, value, least, most);
}

Result<std::optional<int>> Options::ToInteger(std::string_view name, Handle<> value, int least,
                                              int most) const {
  if (value->IsUndefined()) return std::optional<int>();
  const double number = TRY(ToNumber(vm(), value));
  if (number >= least && number <= most) return std::optional(static_cast<int>(number));
  return ThrowRangeError(vm(), name, " value is out of range.");
}

Result<void> Options::CheckLocaleMatcher() const {
  TRY(Choose("localeMatcher", {"lookup", "best fit"}));
  return {};
}

Thrown Options::Refuse(std::string_view name, std::string_view value) const {
  return ThrowRangeError(vm(), "Invalid ", name, ": ", value);
}

}  // namespace tickvm::js::intl
