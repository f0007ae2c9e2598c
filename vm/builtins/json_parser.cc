// Builds values from JSON text, by recursive descent.

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "vm/builtins/json.h"
#include "vm/heap/isolate.h"
#include "vm/objects/array.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// A container's first members wait on a stack, so that it can be made at its final size. Every
// collection traces that stack, so the members of a large one go straight into it.
constexpr size_t kMaxWaitingMembers = 128;
constexpr size_t kMaxInlineJsonSlots = 24;

template <typename Unit>
class JsonParser {
 public:
  // Works on a copy, which does not move, and ends in a zero that stops every scan.
  JsonParser(Isolate& vm, StringView text)
      : vm_(vm),
        text_(std::make_unique_for_overwrite<Unit[]>(size_t{text.length} + 1)),
        next_(text_.get()),
        end_(next_ + text.length),
        waiting_(vm) {
    CopyUnits(text, text_.get());
    text_[text.length] = 0;
  }

  Result<Value> ParseAll() {
    const Value value = TRY(ParseValue());
    SkipSpace();
    if (next_ != end_) return Unexpected();
    return value;
  }

 private:
  static bool IsDigit(Unit unit) { return unit >= '0' && unit <= '9'; }
  StringView TextSince(const Unit* start) const {
    return {start, static_cast<uint32_t>(next_ - start), sizeof(Unit) == 2};
  }

  void SkipSpace() {
    while (*next_ <= ' ' && (*next_ == ' ' || *next_ == '\n' || *next_ == '\r' || *next_ == '\t')) {
      ++next_;
    }
  }
  bool Take(char expected) {
    if (*next_ != expected) return false;
    ++next_;
    return true;
  }
  bool TakeAfterSpace(char expected) {
    SkipSpace();
    return Take(expected);
  }

  [[gnu::cold]] Thrown Unexpected() const {
    if (next_ == end_) return ThrowSyntaxError(vm_, "Unexpected end of JSON input");
    const Unit* const start = text_.get();
    const Unit* line_start = next_;
    while (line_start != start && line_start[-1] != '\n') --line_start;
    const std::string what = *next_ < ' '
                                 ? "control character"
                                 : "token '" + String::FromCodeUnit(vm_, *next_)->ToUtf8() + "'";
    return ThrowSyntaxError(vm_, "Unexpected ", what, " in JSON at position ",
                            std::to_string(next_ - start), " (line ",
                            std::to_string(1 + std::count(start, next_, '\n')), " column ",
                            std::to_string(1 + next_ - line_start), ")");
  }

  Result<void> Safepoint() {
    if (vm_.interrupts.load(std::memory_order_relaxed) == 0) return {};
    recent_keys_.fill(nullptr);
    return HandleInterrupts(vm_);
  }

  Result<Value> ParseValue() {
    SkipSpace();
    switch (*next_) {
      case '"':
        return ParseString();
      case '{':
        return ParseObject();
      case '[':
        return ParseArray();
      case 't':
        return ParseWord("true", Value::Boolean(true));
      case 'f':
        return ParseWord("false", Value::Boolean(false));
      case 'n':
        return ParseWord("null", Value::Null());
      default:
        return ParseNumber();
    }
  }

  Result<Value> ParseWord(std::string_view word, Value value) {
    for (const char letter : word) {
      if (!Take(letter)) return Unexpected();
    }
    return value;
  }

  // Appends one or more digits to `digits`, which may overflow.
  Result<void> ParseDigits(uint64_t& digits) {
    if (!IsDigit(*next_)) return Unexpected();
    while (IsDigit(*next_)) digits = digits * 10 + (*next_++ - '0');
    return {};
  }

  Result<Value> ParseNumber() {
    const Unit* const start = next_;
    const bool negative = Take('-');
    uint64_t digits = 0;
    if (!Take('0')) TRY(ParseDigits(digits));
    const Unit* const point = next_;
    if (Take('.')) TRY(ParseDigits(digits));
    const bool has_exponent = Take('e') || Take('E');
    if (has_exponent) {
      if (!Take('+')) Take('-');
      TRY(ParseDigits(digits));
    }
    constexpr ptrdiff_t kMaxExactLength = 19;
    if (has_exponent || next_ - start > kMaxExactLength || digits > kMaxSafeInteger) {
      return Value::Number(StringToNumber(TextSince(start)));
    }
    // The digits and the power of ten are both exact, so their quotient is correctly rounded.
    auto number = static_cast<double>(digits);
    if (point != next_) {
      double scale = 1;
      for (const Unit* unit = point + 1; unit != next_; ++unit) scale *= 10;
      number /= scale;
    }
    return Value::Number(negative ? -number : number);
  }

  // After the backslash.
  Result<char16_t> ParseEscape() {
    if (Take('u')) {
      char16_t unit = 0;
      for (int i = 0; i < 4; ++i) {
        if (DigitValue(*next_) >= 16) return Unexpected();
        unit = unit * 16 + DigitValue(*next_++);
      }
      return unit;
    }
    const auto letter = std::find(kJsonEscapeLetters.begin(), kJsonEscapeLetters.end(), *next_);
    if (letter == kJsonEscapeLetters.end()) return Unexpected();
    ++next_;
    return static_cast<char16_t>(kJsonEscapedUnits[letter - kJsonEscapeLetters.begin()]);
  }

  // Moves past the opening quote and the text that stands for itself, and returns that text.
  StringView ScanPlainText() {
    const Unit* const start = ++next_;
    next_ = SkipPlainJsonText(next_, end_);
    return TextSince(start);
  }

  Result<String*> ParseRestOfString(StringView beginning) {
    StringBuilder text;
    text.Append(beginning);
    while (!Take('"')) {
      if (*next_ < ' ') return Unexpected();
      text.AppendCodeUnit(Take('\\') ? TRY(ParseEscape()) : *next_++);
      const Unit* const start = next_;
      next_ = SkipPlainJsonText(next_, end_);
      text.Append(TextSince(start));
    }
    return text.Finish(vm_);
  }

  Result<String*> ParseString() {
    const StringView text = ScanPlainText();
    return Take('"') ? String::New(vm_, text) : ParseRestOfString(text);
  }

  Result<PropertyKey> ParseKey() {
    SkipSpace();
    if (*next_ != '"') return Unexpected();
    const StringView text = ScanPlainText();
    if (!Take('"')) return KeyFromString(vm_, TRY(ParseRestOfString(text)));
    if (text.length == 0) return KeyFromString(vm_, text);
    String*& recent =
        recent_keys_[(text.length * 17 + text[0] * 5 + next_[-2]) % recent_keys_.size()];
    if (recent != nullptr && EqualUnits(recent->View(), text)) return PropertyKey::FromWord(recent);
    const PropertyKey key = KeyFromString(vm_, text);
    if (key.IsAtom()) recent = key.word().As<String>();
    return key;
  }

  Result<Value> ParseArray() {
    TRY(CheckStack(vm_));
    ++next_;
    if (TakeAfterSpace(']')) return JSArray::New(vm_);
    const size_t first = waiting_.size();
    bool more = true;
    for (; more && waiting_.size() < first + kMaxWaitingMembers; more = TakeAfterSpace(',')) {
      const Value element = TRY(ParseValue());
      waiting_.push_back(element);
      TRY(Safepoint());
    }
    const Root array(vm_, JSArray::New(vm_, std::span(waiting_).subspan(first)));
    waiting_.resize(first);
    for (; more; more = TakeAfterSpace(',')) {
      const Value element = TRY(ParseValue());
      array->Append(element);
      TRY(Safepoint());
    }
    if (!Take(']')) return Unexpected();
    return *array;
  }

  // Leaves the key's word and the value on the stack.
  Result<void> ParseMember() {
    waiting_.push_back(TRY(ParseKey()).word());
    if (!TakeAfterSpace(':')) return Unexpected();
    const Value value = TRY(ParseValue());
    waiting_.push_back(value);
    return Safepoint();
  }

  void MoveMembersTo(JSObject* object, size_t first) {
    for (size_t i = first; i < waiting_.size(); i += 2) {
      const PropertyKey key = PropertyKey::FromWord(waiting_[i]);
      const Shape* const shape = object->shape();
      const Shape* const next = shape->FindTransition(key, kDefaultAttributes);
      if (next != nullptr && shape->slot_count < shape->inline_capacity) {
        object->shape_id = next->id();
        object->SlotAt(shape->slot_count) = waiting_[i + 1];
      } else {
        object->Put(key, waiting_[i + 1]);
      }
    }
    waiting_.resize(first);
  }

  JSObject* NewObjectFor(size_t member_count) {
    const size_t slots = std::min(member_count, kMaxInlineJsonSlots);
    Shape*& shape = initial_shapes_[slots];
    if (shape == nullptr) {
      shape = Shape::Initial(vm_, CellType::kObject, sizeof(JSObject),
                             *vm_.intrinsic(Intrinsic::kObjectPrototype), slots);
    }
    return JSObject::New(vm_, shape);
  }

  Result<Value> ParseObject() {
    TRY(CheckStack(vm_));
    ++next_;
    if (TakeAfterSpace('}')) return JSObject::NewPlain(vm_);
    const size_t first = waiting_.size();
    bool more = true;
    for (; more && waiting_.size() < first + 2 * kMaxWaitingMembers; more = TakeAfterSpace(',')) {
      TRY(ParseMember());
    }
    const Root object(vm_, NewObjectFor((waiting_.size() - first) / 2));
    if (more) object->MakeShapeUnique();
    MoveMembersTo(*object, first);
    for (; more; more = TakeAfterSpace(',')) {
      TRY(ParseMember());
      MoveMembersTo(*object, first);
    }
    if (!Take('}')) return Unexpected();
    return *object;
  }

  Isolate& vm_;
  const std::unique_ptr<Unit[]> text_;
  const Unit* next_;
  const Unit* const end_;
  RootedVector waiting_;
  // Saves hashing the keys that recur. It keeps none alive, so a safepoint empties it.
  std::array<String*, 128> recent_keys_{};
  // By their number of inline slots. Object.prototype keeps them alive.
  std::array<Shape*, kMaxInlineJsonSlots + 1> initial_shapes_{};
};

}  // namespace

Result<Value> ParseJson(Isolate& vm, Handle<String> text) {
  if (text->View().two_byte) return JsonParser<char16_t>(vm, text->View()).ParseAll();
  return JsonParser<Latin1>(vm, text->View()).ParseAll();
}

}  // namespace tickvm::js
