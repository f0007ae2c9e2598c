#include "vm/snapshot/name_table.h"

#include <algorithm>
#include <vector>

#include "vm/base/utf.h"
#include "vm/code/constructors.h"

namespace tickvm::js::snapshot {
namespace {

constexpr uint32_t kMaxShownLength = 1024;

bool IsRope(const String* string) { return (string->flags & String::kRope) != 0; }

std::string NameOfFunction(const SharedFunction* function) {
  if (function->name && function->name->length != 0) return StartOfString(function->name);
  return std::string(function->profile_name());
}

std::string NameOfConstructor(JSObject* prototype, PropertyKey constructor_key) {
  const SharedFunction* const constructor = NamedConstructorOn(prototype, constructor_key);
  return constructor != nullptr ? NameOfFunction(constructor) : "Object";
}

}  // namespace

std::string StartOfString(String* string) {
  if (!IsRope(string) && !string->two_byte()) {
    const StringView text = string->View();
    if (!text.two_byte) {
      return Latin1ToUtf8(
          {static_cast<const char*>(text.data), std::min(text.length, kMaxShownLength)});
    }
  }
  std::u16string units;
  for (std::vector<String*> rest = {string}; !rest.empty() && units.size() < kMaxShownLength;) {
    String* const part = rest.back();
    rest.pop_back();
    if (IsRope(part)) {
      rest.push_back(static_cast<RopeString*>(part)->right);
      rest.push_back(static_cast<RopeString*>(part)->left);
      continue;
    }
    const StringView text = part->View();
    for (uint32_t i = 0; i < text.length && units.size() < kMaxShownLength; ++i) units += text[i];
  }
  return Utf16ToUtf8(units);
}

NameId NameTable::Intern(std::string_view text) {
  if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second;
  const auto id = static_cast<NameId>(texts_.size());
  by_text_.emplace(texts_.emplace_back(text), id);
  return id;
}

NameId NameTable::Cached(const Cell* cell, auto make_text) {
  const auto [entry, is_new] = by_cell_.try_emplace(cell);
  if (is_new) entry->second = Intern(make_text());
  return entry->second;
}

NameId NameTable::OfClass(const JSObject* object) {
  if (object->shape()->is_global) return Intern("global");
  if (object->type == CellType::kProxy) return Intern("Proxy");
  if (object->type == CellType::kModuleNamespace) return Intern("Module");
  // The prototype of a subclass would otherwise count as an instance of its base class.
  if (object->shape()->is_prototype && object->shape()->Find(constructor_key_)) {
    return Intern("Object");
  }
  JSObject* const prototype = object->prototype();
  return Cached(prototype, [&] { return NameOfConstructor(prototype, constructor_key_); });
}

NameId NameTable::OfFunction(const SharedFunction* function) {
  return Cached(function, [&] { return NameOfFunction(function); });
}

NameId NameTable::OfSymbol(const Symbol* symbol) {
  return Cached(symbol, [&] {
    const std::string description = symbol->description ? StartOfString(symbol->description) : "";
    return IsPrivate(symbol->key()) && description.starts_with('#')
               ? description
               : "<symbol " + description + ">";
  });
}

}  // namespace tickvm::js::snapshot
