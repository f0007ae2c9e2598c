// The String constructor, and the methods that read, cut, join and search plain text.

#include <unicode/utf16.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/builtins/regexp_object.h"
#include "vm/builtins/string_receiver.h"
#include "vm/builtins/string_search.h"
#include "vm/builtins/symbol.h"
#include "vm/objects/names.h"
#include "vm/objects/string_limit.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

enum class StringSide : uint8_t { kStart, kEnd, kBoth };

// Past any string's length in either direction, it saturates.
Result<int32_t> ToStringOffset(Isolate& vm, Handle<> value, int32_t if_undefined = 0) {
  if (value->IsInt32()) return value->AsInt32();
  if (value->IsUndefined()) return if_undefined;
  return static_cast<int32_t>(
      std::clamp<double>(TRY(ToIntegerOrInfinity(vm, value)), INT32_MIN, INT32_MAX));
}

uint32_t ClampToString(int64_t offset, const String* string) {
  return std::clamp<int64_t>(offset, 0, string->length);
}

// A negative offset counts from the end.
uint32_t WrapIntoString(int64_t offset, const String* string) {
  return ClampToString(offset < 0 ? offset + string->length : offset, string);
}

Result<Value> StringConstructor(Isolate& vm, Arguments args) {
  const bool is_call = args.new_target()->IsUndefined();
  if (is_call && args[0]->IsSymbol()) return SymbolDescriptiveString(vm, args[0]->As<Symbol>());
  const Root string(vm, args.size() == 0 ? vm.empty_string : TRY(ToString(vm, args[0])));
  if (is_call) return *string;
  JSObject* const prototype =
      TRY(GetPrototypeFromConstructor(vm, args.new_target(), Intrinsic::kStringPrototype));
  return WrapPrimitive(vm, *string, prototype);
}

Result<Value> StringFromCharCode(Isolate& vm, Arguments args) {
  if (args.size() == 1) return String::FromCodeUnit(vm, TRY(ToUint32(vm, args[0])));
  std::u16string units(args.size(), 0);
  for (size_t i = 0; i < args.size(); ++i) units[i] = TRY(ToUint32(vm, args[i]));
  return String::FromUtf16(vm, units);
}

Result<Value> StringFromCodePoint(Isolate& vm, Arguments args) {
  StringBuilder text;
  for (size_t i = 0; i < args.size(); ++i) {
    const double number = TRY(ToNumber(vm, args[i]));
    if (!(number >= 0 && number <= regexp::kMaxCodePoint) || number != std::trunc(number)) {
      return ThrowRangeError(vm, "Invalid code point ", Describe(vm, *args[i]));
    }
    text.AppendCodePoint(static_cast<char32_t>(number));
  }
  return text.Finish(vm);
}

Result<Value> StringRaw(Isolate& vm, Arguments args) {
  const Root cooked(vm, TRY(ToObject(vm, *args[0])));
  const Root raw(vm, TRY(ToObject(vm, TRY(Get(vm, cooked, Name<"raw">(vm))))));
  const uint64_t count = TRY(LengthOfArrayLike(vm, raw));
  StringBuilder text;
  for (uint64_t i = 0; i < count; ++i) {
    TRY(CheckStringLength(vm, text));
    TRY(CheckInterrupts(vm));
    if (i > 0 && i < args.size()) text.Append(TRY(ToString(vm, args[i])));
    const Root key(vm, KeyFromInteger(vm, i));
    const Root literal(vm, TRY(Get(vm, raw, key)));
    text.Append(TRY(ToString(vm, literal)));
  }
  return text.Finish(vm);
}

Result<Value> StringValueOf(Isolate& vm, Arguments args) {
  const Value value = Unwrap(*args.receiver(), CellType::kStringWrapper);
  if (!value.IsString()) return ThrowIncompatibleReceiver(vm, args);
  return value;
}

// Defines a method of `this` and one offset.
template <Value (*read)(Isolate&, StringView, int64_t)>
Result<Value> StringReader(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const int32_t offset = TRY(ToStringOffset(vm, args[0]));
  return read(vm, string->View(), offset);
}

bool IsWithinText(StringView text, int64_t offset) { return offset >= 0 && offset < text.length; }

Result<Value> StringAt(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  int64_t offset = TRY(ToStringOffset(vm, args[0]));
  if (offset < 0) offset += string->length;
  if (offset < 0 || offset >= string->length) return Value::Undefined();
  return String::FromCodeUnit(vm, string->ViewOfPart(offset, 1)[0]);
}

Value StringCharAt(Isolate& vm, StringView text, int64_t offset) {
  return IsWithinText(text, offset) ? String::FromCodeUnit(vm, text[offset]) : vm.empty_string;
}

Value StringCharCodeAt(Isolate&, StringView text, int64_t offset) {
  return IsWithinText(text, offset) ? Value::Int32(text[offset]) : Value::Double(NAN);
}

Value StringCodePointAt(Isolate&, StringView text, int64_t offset) {
  if (!IsWithinText(text, offset)) return Value::Undefined();
  UChar32 code_point;
  U16_NEXT(text, offset, text.length, code_point);
  return Value::Int32(code_point);
}

// Defines a method of `this` and two offsets, of which the second is by default unbounded.
template <String* (*cut)(String*, int64_t, int64_t)>
Result<Value> StringCutter(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const int32_t first = TRY(ToStringOffset(vm, args[0]));
  const int32_t second = TRY(ToStringOffset(vm, args[1], INT32_MAX));
  return cut(*string, first, second);
}

String* StringSlice(String* string, int64_t from, int64_t to) {
  const uint32_t start = WrapIntoString(from, string);
  return string->Substring(start, std::max(start, WrapIntoString(to, string)));
}

String* StringSubstring(String* string, int64_t from, int64_t to) {
  return string->Substring(ClampToString(std::min(from, to), string),
                           ClampToString(std::max(from, to), string));
}

String* StringSubstr(String* string, int64_t from, int64_t count) {
  const uint32_t start = WrapIntoString(from, string);
  return string->Substring(start, ClampToString(start + std::max<int64_t>(count, 0), string));
}

Result<Value> StringConcat(Isolate& vm, Arguments args) {
  Root joined(vm, TRY(ReceiverToString(vm, args)));
  for (size_t i = 0; i < args.size(); ++i) {
    String* const next = TRY(ToString(vm, args[i]));
    joined = TRY(String::Concat(vm, *joined, next));
  }
  return *joined;
}

// `unit` repeated and then cut to `length`, which is zero if `unit` is empty.
Result<String*> RepeatToLength(Isolate& vm, String* unit, double length) {
  const auto total = static_cast<uint32_t>(std::min<double>(length, UINT32_MAX));
  TRY(CheckStringLength(vm, total, unit->two_byte()));
  if (total <= unit->length) return unit->Substring(0, total);
  String* const repeated = String::NewUninitialized(vm, total, unit->two_byte());
  if (unit->length == 1 && !unit->two_byte()) {
    std::fill_n(repeated->sequential_units<Latin1>(), total, unit->View().latin1().front());
    return repeated;
  }
  CopyUnits(unit->View(), repeated, 0);
  for (uint32_t done = unit->length; done < total; done *= 2) {
    CopyUnits(repeated->View().Sub(0, std::min(done, total - done)), repeated, done);
  }
  return repeated;
}

Result<Value> StringRepeat(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const double count = TRY(ToIntegerOrInfinity(vm, args[0]));
  if (count < 0 || std::isinf(count)) {
    return ThrowRangeError(vm, "Invalid count value: ", Describe(vm, *args[0]));
  }
  return RepeatToLength(vm, *string, count * string->length);
}

template <StringSide side>
Result<Value> StringPad(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const uint64_t length = TRY(ToLength(vm, args[0]));
  if (length <= string->length) return *string;
  String* const filler =
      args[1]->IsUndefined() ? String::FromCodeUnit(vm, ' ') : TRY(ToString(vm, args[1]));
  if (filler->length == 0) return *string;
  String* const padding = TRY(RepeatToLength(vm, filler, length - string->length));
  return side == StringSide::kStart ? String::Concat(vm, padding, *string)
                                    : String::Concat(vm, *string, padding);
}

template <StringSide side>
Result<Value> StringTrim(Isolate& vm, Arguments args) {
  String* const string = TRY(ReceiverToString(vm, args));
  const StringView text = string->View();
  uint32_t start = 0;
  uint32_t end = text.length;
  while (side != StringSide::kEnd && start < end && IsWhiteSpace(text[start])) ++start;
  while (side != StringSide::kStart && start < end && IsWhiteSpace(text[end - 1])) --end;
  return string->Substring(start, end);
}

Value FoundIndexToValue(uint32_t index) {
  return Value::Int32(index == kTextNotFound ? -1 : static_cast<int32_t>(index));
}

Result<Value> StringIndexOf(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const Root wanted(vm, TRY(ToString(vm, args[0])));
  const int32_t from = TRY(ToStringOffset(vm, args[1]));
  return FoundIndexToValue(
      IndexOfText(string->View(), wanted->View(), ClampToString(from, *string)));
}

Result<Value> StringLastIndexOf(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const Root wanted(vm, TRY(ToString(vm, args[0])));
  const double number = args[1]->IsUndefined() ? NAN : TRY(ToNumber(vm, args[1]));
  const uint32_t from =
      std::isnan(number) ? string->length : std::clamp<double>(number, 0, string->length);
  return FoundIndexToValue(LastIndexOfText(string->View(), wanted->View(), from));
}

// `startsWith`, `endsWith`, and for both sides `includes`.
template <StringSide side>
Result<Value> StringContains(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  if (!args[0]->IsString() && TRY(IsRegExp(vm, args[0]))) {
    return ThrowTypeError(vm, "First argument to ", args.callee()->info->profile_name(),
                          " must not be a regular expression");
  }
  const Root wanted(vm, TRY(ToString(vm, args[0])));
  const int32_t offset = TRY(ToStringOffset(vm, args[1], side == StringSide::kEnd ? INT32_MAX : 0));
  int64_t start = ClampToString(offset, *string);
  if (side == StringSide::kBoth) {
    return Value::Boolean(FindText(string->View(), wanted->View(), start).has_value());
  }
  if (side == StringSide::kEnd) start -= wanted->length;
  return Value::Boolean(start >= 0 && start + wanted->length <= string->length &&
                        EqualUnits(string->ViewOfPart(start, wanted->length), wanted->View()));
}

}  // namespace

void InstallString(Isolate& vm) {
  Installer constructor =
      InstallConstructor(vm, "String", 1, StringConstructor, Intrinsic::kStringPrototype);
  constructor.Method("fromCharCode", 1, StringFromCharCode, InlineBuiltin::kStringFromCharCode);
  constructor.Method("fromCodePoint", 1, StringFromCodePoint);
  constructor.Method("raw", 1, StringRaw);

  using enum StringSide;
  Installer prototype(vm, Intrinsic::kStringPrototype, "String.prototype");
  prototype.Method("at", 1, StringAt);
  prototype.Method("charAt", 1, StringReader<StringCharAt>, InlineBuiltin::kStringCharAt);
  prototype.Method("charCodeAt", 1, StringReader<StringCharCodeAt>,
                   InlineBuiltin::kStringCharCodeAt);
  prototype.Method("codePointAt", 1, StringReader<StringCodePointAt>);
  prototype.Method("concat", 1, StringConcat);
  prototype.Method("endsWith", 1, StringContains<kEnd>);
  prototype.Method("includes", 1, StringContains<kBoth>);
  prototype.Method("indexOf", 1, StringIndexOf);
  prototype.Method("lastIndexOf", 1, StringLastIndexOf);
  prototype.Method("padEnd", 1, StringPad<kEnd>);
  prototype.Method("padStart", 1, StringPad<kStart>);
  prototype.Method("repeat", 1, StringRepeat);
  prototype.Method("slice", 2, StringCutter<StringSlice>);
  prototype.Method("startsWith", 1, StringContains<kStart>);
  prototype.Method("substr", 2, StringCutter<StringSubstr>);
  prototype.Method("substring", 2, StringCutter<StringSubstring>);
  prototype.Method("toString", 0, StringValueOf);
  prototype.Method("trim", 0, StringTrim<kBoth>);
  prototype.Property("trimLeft", prototype.Method("trimStart", 0, StringTrim<kStart>));
  prototype.Property("trimRight", prototype.Method("trimEnd", 0, StringTrim<kEnd>));
  prototype.Method("valueOf", 0, StringValueOf);
}

}  // namespace tickvm::js
