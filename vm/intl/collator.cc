// Intl.Collator, and String.prototype.localeCompare.
#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>
#include <unicode/ucol.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>

#include "vm/builtins/string_receiver.h"
#include "vm/intl/classes.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/intl/supported_values.h"

namespace tickvm::js::intl {
namespace {

// Most sorting is of ASCII text in the root order, where each character has one rank of its own
// but that a letter's two cases share theirs. Case then only breaks ties, with the lower first.
class AsciiOrder {
 public:
  explicit AsciiOrder(const UCollator* root) {
    std::u16string ranked;
    for (char c = ' '; c <= '~'; ++c) {
      if (!absl::ascii_isupper(c)) ranked += c;
    }
    std::ranges::sort(ranked, [&](char16_t a, char16_t b) {
      return ucol_strcoll(root, &a, 1, &b, 1) == UCOL_LESS;
    });
    for (uint8_t rank = 0; const char16_t c : ranked)
      ranks_[c] = ranks_[static_cast<Latin1>(absl::ascii_toupper(c))] = ++rank;
  }

  // Nothing if the answer depends on some other character. Latin-1 has no combining marks, so
  // what follows the first difference cannot matter.
  std::optional<int> Compare(std::span<const Latin1> left, std::span<const Latin1> right) const {
    const size_t common = std::min(left.size(), right.size());
    int by_case = 0;
    for (size_t i = 0; i < common; ++i) {
      const uint8_t of_left = ranks_[left[i]];
      const uint8_t of_right = ranks_[right[i]];
      if (of_left == kUnranked || of_right == kUnranked) return std::nullopt;
      if (of_left != of_right) return of_left < of_right ? -1 : 1;
      if (by_case == 0 && left[i] != right[i]) by_case = absl::ascii_islower(left[i]) ? -1 : 1;
    }
    if (left.size() == right.size()) return by_case;
    const bool left_ended = left.size() == common;
    if (ranks_[(left_ended ? right : left)[common]] == kUnranked) return std::nullopt;
    return left_ended ? -1 : 1;
  }

 private:
  static constexpr uint8_t kUnranked = 0;
  std::array<uint8_t, UINT8_MAX + 1> ranks_{};
};

struct Collation {
  UColAttributeValue Attribute(UColAttribute which) const {
    return ucol_getAttribute(collator.get(), which, IcuStatus());
  }

  bool HasRootOrder() const {
    const std::string_view source =
        ucol_getLocaleByType(collator.get(), ULOC_ACTUAL_LOCALE, IcuStatus());
    return (source.empty() || source == "root") && Attribute(UCOL_STRENGTH) == UCOL_TERTIARY &&
           Attribute(UCOL_NUMERIC_COLLATION) == UCOL_OFF &&
           Attribute(UCOL_CASE_FIRST) == UCOL_OFF &&
           Attribute(UCOL_ALTERNATE_HANDLING) == UCOL_NON_IGNORABLE;
  }

  IcuHandle<UCollator, ucol_close> collator;
  std::optional<AsciiOrder> ascii_order;
};

class Collator {
 public:
  static Result<Collator> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kWrap));
    Collator collator;
    collator.usage_ = TRY(options.Choose("usage", {"sort", "search"}, "sort"));
    TRY(options.CheckLocaleMatcher());
    TRY(collator.SettleKeywords(options, locale));
    collator.locale_ = locale.name();
    collator.sensitivity_ =
        TRY(options.Choose("sensitivity", {"base", "accent", "case", "variant"}, "variant"));
    const std::optional<bool> ignores_punctuation = TRY(options.Flag("ignorePunctuation"));

    LanguageTag tag = locale.effective();
    if (collator.usage_ == "search") tag.keywords["co"] = "search";
    if (ignores_punctuation) tag.keywords["ka"] = *ignores_punctuation ? "shifted" : "noignore";
    collator.collation_ =
        TRY(Cached<Collation>(vm, KeyOf({tag.ToString(), collator.sensitivity_}),
                              [&](Collation& made) { return collator.Open(vm, tag, made); }));
    return collator;
  }

  void Describe(Record& record) const {
    const UColAttributeValue first = collation_->Attribute(UCOL_CASE_FIRST);
    record.Add("locale", locale_);
    record.Add("usage", usage_);
    record.Add("sensitivity", sensitivity_);
    record.Add("ignorePunctuation",
               Value::Boolean(collation_->Attribute(UCOL_ALTERNATE_HANDLING) == UCOL_SHIFTED));
    record.Add("collation", collation_name_);
    record.Add("numeric", Value::Boolean(collation_->Attribute(UCOL_NUMERIC_COLLATION) == UCOL_ON));
    record.Add("caseFirst", first == UCOL_UPPER_FIRST   ? "upper"
                            : first == UCOL_LOWER_FIRST ? "lower"
                                                        : "false");
  }

  Value Compare(String* left, String* right) const {
    const StringView first = left->View();
    const StringView second = right->View();
    if (collation_->ascii_order && !first.two_byte && !second.two_byte) {
      const std::optional<int> order =
          collation_->ascii_order->Compare(first.latin1(), second.latin1());
      if (order) return Value::Int32(*order);
    }
    WideUnits first_units;
    WideUnits second_units;
    return Value::Int32(ucol_strcoll(
        collation_->collator.get(), Widen(first, first_units), static_cast<int32_t>(first.length),
        Widen(second, second_units), static_cast<int32_t>(second.length)));
  }

 private:
  using WideUnits = absl::InlinedVector<char16_t, 128>;

  static const char16_t* Widen(StringView text, WideUnits& storage) {
    if (text.two_byte) return text.utf16().data();
    storage.assign(text.latin1().begin(), text.latin1().end());
    return storage.data();
  }

  Result<void> SettleKeywords(const Options& options, ResolvedLocale& locale) {
    const auto is_collation = [&](const std::string& name) {
      return usage_ == "sort" &&
             std::ranges::binary_search(CollationsOf(locale.effective().IcuId()), name);
    };
    collation_name_ =
        locale.Settle("co", TRY(options.Text("collation", IsKeywordValue)), is_collation)
            .value_or("default");
    const std::optional<bool> numeric = TRY(options.Flag("numeric"));
    locale.Settle("kn",
                  numeric ? std::optional<std::string>(*numeric ? "true" : "false") : std::nullopt,
                  [](const std::string& value) { return value.empty() || value == "false"; });
    const Choice first = TRY(options.Choose("caseFirst", {"upper", "lower", "false"}));
    locale.Settle("kf", first.empty() ? std::nullopt : std::optional<std::string>(first),
                  [](const std::string& value) {
                    return value == "upper" || value == "lower" || value == "false";
                  });
    return {};
  }

  Result<void> Open(Isolate& vm, const LanguageTag& tag, Collation& collation) const {
    IcuStatus status;
    collation.collator.reset(ucol_open(tag.IcuId().c_str(), status));
    TRY(status.Check(vm));
    const auto set = [&](UColAttribute attribute, UColAttributeValue value) {
      ucol_setAttribute(collation.collator.get(), attribute, value, status);
    };
    set(UCOL_NORMALIZATION_MODE, UCOL_ON);
    set(UCOL_STRENGTH, sensitivity_ == "variant"  ? UCOL_TERTIARY
                       : sensitivity_ == "accent" ? UCOL_SECONDARY
                                                  : UCOL_PRIMARY);
    set(UCOL_CASE_LEVEL, sensitivity_ == "case" ? UCOL_ON : UCOL_OFF);
    if (collation.HasRootOrder()) collation.ascii_order.emplace(collation.collator.get());
    return status.Check(vm);
  }

  std::string locale_;
  Choice usage_;
  Choice sensitivity_;
  std::string collation_name_;
  std::shared_ptr<Collation> collation_;
};

Result<Value> CompareByCollator(Isolate& vm, Collator& collator, Arguments args) {
  const Root left(vm, TRY(ToString(vm, args[0])));
  String* const right = TRY(ToString(vm, args[1]));
  return collator.Compare(*left, right);
}

Result<Value> CompareInLocale(Isolate& vm, Arguments args) {
  const Root left(vm, TRY(ReceiverToString(vm, args)));
  const Root right(vm, TRY(ToString(vm, args[0])));
  return WithService<Collator>(
      vm, args[1], args[2], "", [&] { return Collator::Create(vm, args[1], args[2]); },
      [&](const Collator& collator) { return collator.Compare(*left, *right); });
}

}  // namespace

void InstallCollator(Isolate& vm, Installer& intl) {
  InstallService(vm, intl, "Collator", 0, CallOrConstruct<Collator>, ResolvedOptions<Collator>)
      .Accessor("compare", GetBoundMethod<Collator, CompareByCollator, 2>);
}

void InstallLocaleCompare(Isolate& vm) {
  Installer(vm, Intrinsic::kStringPrototype, "String.prototype")
      .Method("localeCompare", 1, CompareInLocale);
}

}  // namespace tickvm::js::intl
