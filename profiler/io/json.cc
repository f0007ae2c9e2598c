#include "profiler/io/json.h"

#include <rapidjson/error/en.h>

#include <charconv>
#include <cmath>

#include "absl/strings/str_cat.h"

namespace tickvm::exporter {
namespace {

absl::Status StatusOfParse(const rapidjson::Document& document, uint64_t offset) {
  if (!document.HasParseError()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("bad JSON at byte ",
                                                 offset + document.GetErrorOffset(), ": ",
                                                 GetParseError_En(document.GetParseError())));
}

}  // namespace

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
  return StatusOfParse(document, offset);
}

absl::Status ParseShallowJson(std::string& text, rapidjson::Document& document, uint64_t offset) {
  document.ParseInsitu(text.data());
  return StatusOfParse(document, offset);
}

const JsonValue& MemberOf(const JsonValue& object, std::string_view name) {
  static const JsonValue kNull;
  if (!object.IsObject()) return kNull;
  for (const auto& member : object.GetObject()) {
    if (member.name.GetStringLength() == name.size() && StringOf(member.name) == name)
      return member.value;
  }
  return kNull;
}

JsonValue::ConstArray ArrayOf(const JsonValue& object, std::string_view name) {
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
  return value.IsInt64() ? value.GetInt64() : std::llround(value.GetDouble());
}

std::optional<int64_t> IntegerOrDigitsOf(const JsonValue& value) {
  if (!value.IsString()) return IntegerOf(value);
  // A fraction is dropped.
  const std::string_view text = StringOf(value);
  int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || (*stop != '\0' && *stop != '.')) return std::nullopt;
  return IntegerOf(JsonValue(number));
}

}  // namespace tickvm::exporter
