#include "profiler/io/json.h"

#include <rapidjson/error/en.h>

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace tickvm::exporter {

std::string JsonObjectText(const std::function<void(JsonWriter&)>& write_fields) {
  return ProduceString([&](Output& out) {
    JsonWriter json(out);
    json.Object([&] { write_fields(json); });
  });
}

absl::Status ParseJson(std::string_view text, rapidjson::Document& document, uint64_t offset) {
  text = WithoutBom(text);
  // The iterative parser cannot overflow the stack on deep nesting.
  document.Parse<rapidjson::kParseIterativeFlag>(text.data(), text.size());
  if (!document.HasParseError()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("bad JSON at byte ",
                                                 offset + document.GetErrorOffset(), ": ",
                                                 GetParseError_En(document.GetParseError())));
}

const JsonValue& MemberOf(const JsonValue& object, const char* name) {
  static const JsonValue kNull;
  if (!object.IsObject()) return kNull;
  const auto member = object.FindMember(name);
  return member == object.MemberEnd() ? kNull : member->value;
}

JsonValue::ConstArray ArrayOf(const JsonValue& object, const char* name) {
  static const JsonValue kEmpty(rapidjson::kArrayType);
  const JsonValue& member = MemberOf(object, name);
  return (member.IsArray() ? member : kEmpty).GetArray();
}

std::string_view StringOf(const JsonValue& value) {
  return value.IsString() ? std::string_view(value.GetString(), value.GetStringLength()) : "";
}

std::optional<int64_t> IntegerOf(const JsonValue& value) {
  if (value.IsInt()) return value.GetInt();
  if (!value.IsNumber() || std::abs(value.GetDouble()) >= 0x1p53) return std::nullopt;
  return std::llround(value.GetDouble());
}

std::optional<int64_t> IntegerOrDigitsOf(const JsonValue& value) {
  if (!value.IsString()) return IntegerOf(value);
  double number = 0;
  if (!absl::SimpleAtod({value.GetString(), value.GetStringLength()}, &number) ||
      std::isnan(number)) {
    return std::nullopt;
  }
  return IntegerOf(JsonValue(number));
}

}  // namespace tickvm::exporter
