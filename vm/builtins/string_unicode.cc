// The methods of String.prototype that need Unicode's tables: case, normal forms and collation.
// There is one locale, the root one.

#include <unicode/ucol.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <string>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/string_receiver.h"
#include "vm/objects/names.h"
#include "vm/objects/string_units.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

enum class LetterCase : bool { kLower, kUpper };

// `transform` is an ICU function of (output, capacity, input, length, status).
template <typename Transform>
Result<String*> TransformWithIcu(Isolate& vm, String* string, Transform transform) {
  const std::u16string input = string->ToUtf16();
  std::u16string output(input.size(), 0);
  for (;;) {
    UErrorCode status = U_ZERO_ERROR;
    const uint32_t length =
        transform(output.data(), output.size(), input.data(), input.size(), &status);
    if (U_SUCCESS(status)) return String::FromUtf16(vm, {output.data(), length});
    if (status != U_BUFFER_OVERFLOW_ERROR || length > String::kMaxLength) {
      return ThrowRangeError(vm, "Invalid string length");
    }
    output.resize(length);
  }
}

template <LetterCase wanted>
String* ConvertAsciiCase(Isolate& vm, String* string, std::span<const Latin1> units) {
  constexpr Latin1 kCaseBit = 'a' - 'A';
  const auto changes = [](Latin1 unit) {
    return static_cast<Latin1>(unit - (wanted == LetterCase::kLower ? 'A' : 'a')) <= 'z' - 'a';
  };
  if (std::none_of(units.begin(), units.end(), changes)) return string;
  if (units.size() == 1) return String::FromCodeUnit(vm, units[0] ^ kCaseBit);
  String* const converted = String::NewUninitialized(vm, units.size(), false);
  std::transform(units.begin(), units.end(), converted->sequential_units<Latin1>(),
                 [&](Latin1 unit) { return unit ^ (changes(unit) ? kCaseBit : 0); });
  return converted;
}

template <LetterCase wanted>
Result<Value> StringToCase(Isolate& vm, Arguments args) {
  String* const string = TRY(ReceiverToString(vm, args));
  const StringView text = string->View();
  if (!text.two_byte && IsAscii({static_cast<const char*>(text.data), text.length})) {
    return ConvertAsciiCase<wanted>(vm, string, text.latin1());
  }
  return TransformWithIcu(
      vm, string, [](UChar* out, int32_t room, const UChar* in, int32_t size, UErrorCode* status) {
        const auto convert = wanted == LetterCase::kLower ? u_strToLower : u_strToUpper;
        return convert(out, room, in, size, "", status);
      });
}

Result<Value> StringNormalize(Isolate& vm, Arguments args) {
  const Root string(vm, TRY(ReceiverToString(vm, args)));
  const std::string form = args[0]->IsUndefined() ? "NFC" : TRY(ToString(vm, args[0]))->ToUtf8();
  if (form != "NFC" && form != "NFD" && form != "NFKC" && form != "NFKD") {
    return ThrowRangeError(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
  }
  return TransformWithIcu(
      vm, *string,
      [&](UChar* out, int32_t room, const UChar* in, int32_t size, UErrorCode* status) {
        const UNormalizer2* const normalizer =
            unorm2_getInstance(nullptr, form[2] == 'K' ? "nfkc" : "nfc",
                               form.back() == 'C' ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
        return unorm2_normalize(normalizer, in, size, out, room, status);
      });
}

// Gives `string` itself if it has no lone surrogate.
String* ReplaceLoneSurrogates(Isolate& vm, String* string) {
  if (!string->two_byte()) return string;
  std::u16string units = string->ToUtf16();
  bool has_changed = false;
  for (size_t next = 0; next < units.size();) {
    UChar32 code_point = 0;
    U16_NEXT(units.data(), next, units.size(), code_point);
    if (!U_IS_SURROGATE(code_point)) continue;
    units[next - 1] = u'\uFFFD';
    has_changed = true;
  }
  return has_changed ? String::FromUtf16(vm, units) : string;
}

Result<Value> StringToWellFormed(Isolate& vm, Arguments args) {
  return ReplaceLoneSurrogates(vm, TRY(ReceiverToString(vm, args)));
}

Result<Value> StringIsWellFormed(Isolate& vm, Arguments args) {
  String* const string = TRY(ReceiverToString(vm, args));
  return Value::Boolean(ReplaceLoneSurrogates(vm, string) == string);
}

// The options of ECMA-402 that programs most often rely on for their order.
struct CollationOptions {
  bool numeric = false;
  bool accents_differ = true;
  bool cases_differ = true;

  bool operator==(const CollationOptions&) const = default;
};

Result<CollationOptions> ReadCollationOptions(Isolate& vm, Handle<> object) {
  CollationOptions options;
  if (object->IsUndefined()) return options;
  options.numeric = ToBoolean(TRY(Get(vm, object, Name<"numeric">(vm))));
  const Root value(vm, TRY(Get(vm, object, Name<"sensitivity">(vm))));
  const std::string level = value->IsUndefined() ? "variant" : TRY(ToString(vm, value))->ToUtf8();
  options.accents_differ = level == "accent" || level == "variant";
  options.cases_differ = level == "case" || level == "variant";
  if (options.accents_differ || options.cases_differ || level == "base") return options;
  return ThrowRangeError(vm, "The sensitivity should be one of base, accent, case, variant.");
}

class RootCollator : public Extension {
 public:
  explicit RootCollator(Isolate&) : collator_(ucol_open("", &status_)) {
    ucol_setAttribute(collator_.getAlias(), UCOL_NORMALIZATION_MODE, UCOL_ON, &status_);
    VM_CHECK(U_SUCCESS(status_));
  }

  int Compare(String* left, String* right, CollationOptions options) {
    if (options != options_) Configure(options);
    left_.resize(left->length);
    right_.resize(right->length);
    CopyUnits(left->View(), left_.data());
    CopyUnits(right->View(), right_.data());
    return ucol_strcoll(collator_.getAlias(), left_.data(), left_.size(), right_.data(),
                        right_.size());
  }

 private:
  void Configure(CollationOptions options) {
    const auto set = [&](UColAttribute attribute, UColAttributeValue value) {
      ucol_setAttribute(collator_.getAlias(), attribute, value, &status_);
    };
    const UColAttributeValue accent_strength =
        options.cases_differ ? UCOL_TERTIARY : UCOL_SECONDARY;
    set(UCOL_NUMERIC_COLLATION, options.numeric ? UCOL_ON : UCOL_OFF);
    set(UCOL_STRENGTH, options.accents_differ ? accent_strength : UCOL_PRIMARY);
    set(UCOL_CASE_LEVEL, options.cases_differ && !options.accents_differ ? UCOL_ON : UCOL_OFF);
    options_ = options;
  }

  UErrorCode status_ = U_ZERO_ERROR;
  icu::LocalUCollatorPointer collator_;
  CollationOptions options_;
  // Kept so that a sort does not allocate for each comparison.
  std::u16string left_;
  std::u16string right_;
};

Result<Value> StringLocaleCompare(Isolate& vm, Arguments args) {
  const Root left(vm, TRY(ReceiverToString(vm, args)));
  const Root right(vm, TRY(ToString(vm, args[0])));
  const CollationOptions options = TRY(ReadCollationOptions(vm, args[2]));
  return Value::Int32(vm.extension<RootCollator>().Compare(*left, *right, options));
}

}  // namespace

void InstallStringUnicode(Isolate& vm) {
  Installer prototype(vm, Intrinsic::kStringPrototype, "String.prototype");
  prototype.Method("isWellFormed", 0, StringIsWellFormed);
  prototype.Method("localeCompare", 1, StringLocaleCompare);
  prototype.Method("normalize", 0, StringNormalize);
  prototype.Method("toLocaleLowerCase", 0, StringToCase<LetterCase::kLower>);
  prototype.Method("toLocaleUpperCase", 0, StringToCase<LetterCase::kUpper>);
  prototype.Method("toLowerCase", 0, StringToCase<LetterCase::kLower>);
  prototype.Method("toUpperCase", 0, StringToCase<LetterCase::kUpper>);
  prototype.Method("toWellFormed", 0, StringToWellFormed);
}

}  // namespace tickvm::js
