// RapidJSON, wrapped so that the exporters read as the documents they write.
#pragma once

#include <rapidjson/document.h>
#include <rapidjson/writer.h>

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/status/status.h"
#include "profiler/io/output.h"
#include "profiler/io/text.h"

namespace tickvm::exporter {

class JsonWriter {
 public:
  // JSON that is already written.
  struct Raw {
    std::string_view json;
  };

  explicit JsonWriter(Output& out) : out_(out), writer_(out) {}

  void Value(std::string_view text) {
    const std::string clean = WellFormedUtf8(text);
    writer_.String(clean.data(), clean.size());
  }
  void Value(Raw raw) {
    // RapidJSON writes the separator, but would copy the text byte by byte.
    writer_.RawValue("", 0, rapidjson::kObjectType);
    out_.Write(raw.json);
  }
  void Value(std::nullopt_t) { writer_.Null(); }
  void Value(std::same_as<bool> auto flag) { writer_.Bool(flag); }
  void Value(std::floating_point auto number) { writer_.Double(number); }

  template <typename T>
  requires(std::is_enum_v<T> ||
           (std::is_integral_v<T> && !std::is_same_v<T, bool>)) void Value(T number) {
    writer_.Int64(static_cast<int64_t>(number));
  }

  template <typename T>
  void Value(const std::optional<T>& value) {
    value ? Value(*value) : Value(std::nullopt);
  }

  void Field(std::string_view key, const auto& value) {
    Key(key);
    Value(value);
  }

  // An array of the given values.
  void Row(const auto&... values) {
    Array([&] { (Value(values), ...); });
  }

  void Object(std::invocable auto write_fields) {
    writer_.StartObject();
    write_fields();
    writer_.EndObject();
  }
  void Object(std::string_view key, std::invocable auto write_fields) {
    Key(key);
    Object(write_fields);
  }

  void Array(std::invocable auto write_items) {
    writer_.StartArray();
    write_items();
    writer_.EndArray();
  }
  void Array(std::string_view key, std::invocable auto write_items) {
    Key(key);
    Array(write_items);
  }

  // An array with what `value_of` makes of each item.
  void Column(std::string_view key, const auto& items, auto value_of) {
    Array(key, [&] {
      for (const auto& item : items) Value(value_of(item));
    });
  }

 private:
  void Key(std::string_view key) { writer_.Key(key.data(), key.size()); }

  Output& out_;
  rapidjson::Writer<Output> writer_;
};

// The object whose fields `write_fields` writes.
std::string JsonObjectText(const std::function<void(JsonWriter&)>& write_fields);

using JsonValue = rapidjson::Value;

// If `text` is a part of a file, `offset` is where it starts, for the message of an error.
absl::Status ParseJson(std::string_view text, rapidjson::Document& document, uint64_t offset = 0);

// Much quicker, for text that is known not to nest deeply. It overwrites `text`, and the document's
// strings point into that.
absl::Status ParseShallowJson(std::string& text, rapidjson::Document& document, uint64_t offset);

// These take any value, and give null, nothing or empty if it has no such member of that type.
const JsonValue& MemberOf(const JsonValue& object, std::string_view name);
JsonValue::ConstArray ArrayOf(const JsonValue& object, std::string_view name);
std::string_view StringOf(const JsonValue& value);

// The number rounded to an integer, if its magnitude is below 2^53.
std::optional<int64_t> IntegerOf(const JsonValue& value);

// The same, but for formats that may also put the number in a string.
std::optional<int64_t> IntegerOrDigitsOf(const JsonValue& value);

}  // namespace tickvm::exporter
