// Intl.PluralRules. The category depends on the digits shown, so a number is formatted first.
#include <unicode/uenum.h>
#include <unicode/upluralrules.h>

#include <array>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "vm/intl/classes.h"
#include "vm/intl/digit_options.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/number_formatter.h"
#include "vm/objects/string_units.h"

namespace tickvm::js::intl {
namespace {

using IcuPluralRules = IcuHandle<UPluralRules, uplrules_close>;

class PluralRules {
 public:
  static Result<PluralRules> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    const ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kWrap));
    TRY(options.CheckLocaleMatcher());

    PluralRules plurals;
    plurals.locale_ = locale.name();
    plurals.type_ = TRY(options.Choose("type", {"cardinal", "ordinal"}, "cardinal"));
    plurals.notation_ = TRY(ReadNotation(options));
    plurals.compact_display_ = TRY(options.Choose("compactDisplay", {"short", "long"}, "short"));
    plurals.digits_ = TRY(DigitOptions::Read(options, {0, 3}, plurals.notation_));
    plurals.formatter_ =
        TRY(NumberFormatter::For(vm, locale.effective(),
                                 NotationSkeleton(plurals.notation_, plurals.compact_display_) +
                                     ' ' + plurals.digits_.Skeleton()));
    plurals.rules_ = TRY(Cached<IcuPluralRules>(
        vm, KeyOf({plurals.locale_, plurals.type_}), [&](IcuPluralRules& made) {
          IcuStatus status;
          made.reset(uplrules_openForType(
              plurals.formatter_->locale_id().c_str(),
              plurals.type_ == "ordinal" ? UPLURAL_TYPE_ORDINAL : UPLURAL_TYPE_CARDINAL, status));
          return status.Check(vm);
        }));
    return plurals;
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("type", type_);
    record.Add("notation", notation_);
    if (notation_ == "compact") record.Add("compactDisplay", compact_display_);
    digits_.DescribeDigits(record);
    record.Add("pluralCategories", NewArrayOfNames(record.vm(), Categories()));
    digits_.DescribeRounding(record);
  }

  static Result<Value> Select(Isolate& vm, Arguments args) {
    const PluralRules* const self = TRY(ReceiverState<PluralRules>(vm, args));
    const ExactNumber number = TRY(ExactNumber::From(vm, args[0]));
    return self->CategoryOf(vm, uplrules_selectFormatted,
                            TRY(self->formatter_->Format(vm, number)));
  }

  static Result<Value> SelectRange(Isolate& vm, Arguments args) {
    const PluralRules* const self = TRY(ReceiverState<PluralRules>(vm, args));
    if (args[0]->IsUndefined() || args[1]->IsUndefined())
      return ThrowTypeError(vm, "A range needs a start and an end");
    const ExactNumber start = TRY(ExactNumber::From(vm, args[0]));
    const ExactNumber end = TRY(ExactNumber::From(vm, args[1]));
    return self->CategoryOf(vm, uplrules_selectForRange,
                            TRY(self->formatter_->FormatRange(vm, start, end)));
  }

 private:
  Result<Value> CategoryOf(Isolate& vm, auto select, const auto* formatted) const {
    std::array<char16_t, sizeof "other"> category;
    IcuStatus status;
    const size_t length =
        select(rules_->get(), formatted, category.data(), category.size(), status);
    TRY(status.Check(vm));
    return Intern(vm, ViewOf(std::u16string_view(category.data(), length)));
  }

  std::vector<std::string> Categories() const {
    IcuStatus status;
    const IcuHandle<UEnumeration, uenum_close> keywords(
        uplrules_getKeywords(rules_->get(), status));
    std::set<std::string> used;
    while (const char* const keyword = uenum_next(keywords.get(), nullptr, status))
      used.insert(keyword);
    std::vector<std::string> ordered = {"zero", "one", "two", "few", "many", "other"};
    std::erase_if(ordered, [&](const std::string& category) { return !used.contains(category); });
    return ordered;
  }

  std::string locale_;
  Choice type_;
  Choice notation_;
  Choice compact_display_;
  DigitOptions digits_;
  std::shared_ptr<NumberFormatter> formatter_;
  std::shared_ptr<IcuPluralRules> rules_;
};

}  // namespace

void InstallPluralRules(Isolate& vm, Installer& intl) {
  Installer prototype = InstallService(vm, intl, "PluralRules", 0, ConstructService<PluralRules>,
                                       ResolvedOptions<PluralRules>);
  prototype.Method("select", 1, PluralRules::Select);
  prototype.Method("selectRange", 2, PluralRules::SelectRange);
}

}  // namespace tickvm::js::intl
