// Intl.ListFormat.
#include <unicode/ulistformatter.h>

#include <memory>
#include <string>
#include <vector>

#include "vm/intl/classes.h"
#include "vm/intl/formatted_text.h"
#include "vm/intl/icu_calls.h"
#include "vm/intl/negotiation.h"
#include "vm/intl/options.h"
#include "vm/intl/service.h"
#include "vm/objects/string_limit.h"
#include "vm/runtime/iteration.h"

namespace tickvm::js::intl {
namespace {

using IcuListFormatter = IcuHandle<UListFormatter, ulistfmt_close>;

Result<std::vector<std::u16string>> ToStringList(Isolate& vm, Handle<> iterable) {
  // More than any locale puts between two items.
  constexpr size_t kSeparatorRoom = 16;
  std::vector<std::u16string> items;
  if (iterable->IsUndefined()) return items;
  size_t length = 0;
  TRY(ForEachIterated(vm, iterable, [&](Handle<> item) -> Result<void> {
    if (!item->IsString())
      return ThrowTypeError(vm, "Iterable yielded ", Describe(vm, *item), " which is not a string");
    length += item->As<String>()->length + kSeparatorRoom;
    TRY(CheckStringLength(vm, length, /*two_byte=*/true));
    items.push_back(item->As<String>()->ToUtf16());
    return {};
  }));
  return items;
}

class ListFormat {
 public:
  static Result<ListFormat> Create(Isolate& vm, Handle<> locales, Handle<> bag) {
    const ResolvedLocale locale(TRY(ToLocaleList(vm, locales)));
    const Options options = TRY(Options::From(vm, bag, Options::Primitives::kRefuse));
    TRY(options.CheckLocaleMatcher());
    const Choice type =
        TRY(options.Choose("type", {"conjunction", "disjunction", "unit"}, "conjunction"));
    const Choice style = TRY(options.Choose("style", {"long", "short", "narrow"}, "long"));

    ListFormat format;
    format.locale_ = locale.name();
    format.type_ = type;
    format.style_ = style;
    format.formatter_ = TRY(Cached<IcuListFormatter>(
        vm, KeyOf({format.locale_, type, style}), [&](IcuListFormatter& made) {
          IcuStatus status;
          made.reset(ulistfmt_openForType(locale.effective().IcuId().c_str(),
                                          type == "conjunction"   ? ULISTFMT_TYPE_AND
                                          : type == "disjunction" ? ULISTFMT_TYPE_OR
                                                                  : ULISTFMT_TYPE_UNITS,
                                          style == "long"    ? ULISTFMT_WIDTH_WIDE
                                          : style == "short" ? ULISTFMT_WIDTH_SHORT
                                                             : ULISTFMT_WIDTH_NARROW,
                                          status));
          return status.Check(vm);
        }));
    return format;
  }

  void Describe(Record& record) const {
    record.Add("locale", locale_);
    record.Add("type", type_);
    record.Add("style", style_);
  }

  template <Output output>
  static Result<Value> Format(Isolate& vm, Arguments args) {
    const ListFormat* const self = TRY(ReceiverState<ListFormat>(vm, args));
    const std::vector<std::u16string> items = TRY(ToStringList(vm, args[0]));
    std::vector<const char16_t*> starts;
    std::vector<int32_t> lengths;
    for (const std::u16string& item : items) {
      starts.push_back(item.data());
      lengths.push_back(static_cast<int32_t>(item.size()));
    }
    IcuStatus status;
    const IcuHandle<UFormattedList, ulistfmt_closeResult> list(ulistfmt_openResult(status));
    ulistfmt_formatStringsToResult(self->formatter_->get(), starts.data(), lengths.data(),
                                   static_cast<int32_t>(items.size()), list.get(), status);
    const UFormattedValue* const result = ulistfmt_resultAsValue(list.get(), status);
    TRY(status.Check(vm));
    if (output == Output::kString) return String::FromUtf16(vm, TextOf(result));
    return FormattedText::From(result, UFIELD_CATEGORY_LIST,
                               [](int32_t field, int32_t) -> std::string_view {
                                 return field == ULISTFMT_ELEMENT_FIELD ? "element" : "";
                               })
        .ToParts(vm);
  }

 private:
  std::string locale_;
  Choice type_;
  Choice style_;
  std::shared_ptr<IcuListFormatter> formatter_;
};

}  // namespace

void InstallListFormat(Isolate& vm, Installer& intl) {
  Installer prototype = InstallService(vm, intl, "ListFormat", 0, ConstructService<ListFormat>,
                                       ResolvedOptions<ListFormat>);
  prototype.Method("format", 1, ListFormat::Format<Output::kString>);
  prototype.Method("formatToParts", 1, ListFormat::Format<Output::kParts>);
}

}  // namespace tickvm::js::intl
