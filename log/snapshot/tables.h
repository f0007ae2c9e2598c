// The tables that tickproc prints for one snapshot, and for two.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "log/snapshot/analysis.h"

namespace tickvm::snapshot {

// The classes that retain most, each with a path to a typical object.
void PrintRetainers(const Analysis& heap, std::string_view name, size_t row_count,
                    std::ostream& out);

// All that a comparison needs of the earlier snapshot, so that two are never held at once.
struct Baseline {
  struct Object {
    uint32_t id;
    uint32_t self_bytes;
  };

  Baseline(const Analysis& heap, std::string file_name);

  std::string name;
  uint64_t bytes;
  absl::flat_hash_map<std::string, ClassTotals> classes;
  std::vector<Object> objects;  // By id.
};

// The classes that grew most, each with a path to a typical object that is new or has grown,
// and those that shrank most.
void PrintGrowth(const Baseline& before, const Analysis& after, std::string_view name,
                 size_t row_count, std::ostream& out);

}  // namespace tickvm::snapshot
