// The names that a snapshot gives to nodes and edges, but for the heap's own strings.
// Nothing here allocates on the heap, which must stay as it is while it is walked.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "vm/code/function.h"
#include "vm/objects/symbol.h"

namespace tickvm::js::snapshot {

enum class NameId : uint32_t {};

// The first 1024 characters, as UTF-8. Unlike String::ToUtf8(), it leaves a rope as it is.
std::string StartOfString(String* string);

class NameTable {
 public:
  // `constructor_key` is the key "constructor".
  explicit NameTable(PropertyKey constructor_key) : constructor_key_(constructor_key) {}

  NameId Intern(std::string_view text);

  // The name of the nearest constructor on the prototype chain.
  NameId OfClass(const JSObject* object);
  NameId OfFunction(const SharedFunction* function);
  NameId OfSymbol(const Symbol* symbol);

  // By NameId.
  const std::deque<std::string>& texts() const { return texts_; }

 private:
  NameId Cached(const Cell* cell, auto make_text);

  const PropertyKey constructor_key_;
  std::deque<std::string> texts_;
  absl::flat_hash_map<std::string_view, NameId> by_text_;
  absl::flat_hash_map<const Cell*, NameId> by_cell_;
};

}  // namespace tickvm::js::snapshot
