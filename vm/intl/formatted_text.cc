#include "vm/intl/formatted_text.h"

#include <algorithm>

#include "vm/intl/icu_calls.h"
#include "vm/objects/names.h"
#include "vm/objects/string.h"
#include "vm/objects/string_units.h"

namespace tickvm::js::intl {
namespace {

void ForEachField(const UFormattedValue* value, UFieldCategory category,
                  absl::FunctionRef<void(int32_t id, FormattedText::Field)> visit) {
  IcuStatus status;
  const IcuHandle<UConstrainedFieldPosition, ucfpos_close> position(ucfpos_open(status));
  // Told to visit one category alone, ICU 72 skips the first field of each end of a range.
  while (ufmtval_nextPosition(value, position.get(), status)) {
    if (ucfpos_getCategory(position.get(), status) != category) continue;
    FormattedText::Field field;
    ucfpos_getIndexes(position.get(), &field.begin, &field.end, status);
    visit(ucfpos_getField(position.get(), status), field);
  }
}

}  // namespace

std::u16string_view TextOf(const UFormattedValue* value) {
  int32_t length = 0;
  const char16_t* const text = ufmtval_getString(value, &length, IcuStatus());
  return {text, static_cast<size_t>(length)};
}

FormattedText::Ends FormattedText::EndsOf(const UFormattedValue* range, UFieldCategory category) {
  Ends found;
  ForEachField(range, category, [&](int32_t id, Field field) { found.at(id) = field; });
  return found;
}

FormattedText FormattedText::From(const UFormattedValue* value, UFieldCategory category,
                                  absl::FunctionRef<std::string_view(int32_t, int32_t)> type_of) {
  FormattedText formatted{.text = std::u16string(TextOf(value))};
  ForEachField(value, category, [&](int32_t id, Field field) {
    field.type = type_of(id, field.begin);
    formatted.fields.push_back(field);
  });
  std::ranges::stable_sort(formatted.fields, [](const Field& a, const Field& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
  });
  return formatted;
}

JSArray* FormattedText::ToParts(Isolate& vm, std::string_view unit) const {
  // The innermost field at each index.
  std::vector<const Field*> owners(text.size());
  for (const Field& field : fields) {
    if (!field.type.empty())
      std::fill(owners.begin() + field.begin, owners.begin() + field.end, &field);
  }
  const auto source_at = [&](int32_t index) -> std::string_view {
    return (*ends)[0].Contains(index)   ? "startRange"
           : (*ends)[1].Contains(index) ? "endRange"
                                        : "shared";
  };
  const auto atom = [&](std::string_view name) { return Intern(vm, ViewOf(name)); };

  JSArray* const parts = JSArray::New(vm);
  for (int32_t begin = 0, end = 0; begin < std::ssize(text); begin = end) {
    const Field* const owner = owners[begin];
    while (end < std::ssize(text) && owners[end] == owner &&
           (!ends || source_at(end) == source_at(begin))) {
      ++end;
    }
    JSObject* const part = JSObject::NewPlain(vm);
    part->Put(Name<"type">(vm), owner != nullptr ? atom(owner->type) : Atom<"literal">(vm));
    part->Put(Name<"value">(vm),
              String::FromUtf16(vm, std::u16string_view(text).substr(begin, end - begin)));
    if (ends) part->Put(Name<"source">(vm), atom(source_at(begin)));
    if (owner != nullptr && !unit.empty()) part->Put(Name<"unit">(vm), atom(unit));
    parts->Append(part);
  }
  return parts;
}

}  // namespace tickvm::js::intl
