// Sorts a snapshot's nodes into classes: objects by their constructor's name, closures by their
// function's, and the rest by kind. No class's name has the contents of a string.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "log/snapshot/graph.h"

namespace tickvm::snapshot {

using ClassIndex = uint32_t;

// What holds a closure's variables.
inline constexpr std::string_view kContextClass = "(closure variables)";

std::string ClassNameOf(NodeLabel label, const StringTable& strings);

class ClassTable {
 public:
  ClassIndex Classify(NodeLabel label, const StringTable& strings);

  // By ClassIndex.
  const std::vector<std::string>& names() const { return names_; }

 private:
  absl::flat_hash_map<uint32_t, ClassIndex> by_label_;
  absl::flat_hash_map<std::string, ClassIndex> by_name_;
  std::vector<std::string> names_;
};

}  // namespace tickvm::snapshot
