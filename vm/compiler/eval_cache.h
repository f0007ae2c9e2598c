// Remembers what `eval` and `Function` have compiled, until the next full collection.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "vm/compiler/direct_eval.h"
#include "vm/heap/heap.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

class EvalCache final : public Extension, private WeakTable {
 public:
  explicit EvalCache(Isolate& vm) : vm_(vm) { vm.heap().AddWeakTable(this); }

  // Where the program is kept, null until it is set; or null for a source that is not kept.
  // `site` is null unless the eval is direct. Valid until the next call or collection.
  SharedFunction** EntryFor(String* source, const EvalSite* site,
                            const ast::ParseOptions& options) {
    constexpr uint32_t kMaxSourceLength = 16 << 10;
    if (source->length > kMaxSourceLength || MayHoldTemplate(source->View())) return nullptr;
    return &programs_[{Intern(vm_, source), site, options.goal, options.parameters_end}];
  }

 private:
  // Each evaluation of a source must give its tagged templates new objects.
  static bool MayHoldTemplate(StringView source) {
    return source.Visit([](auto units) { return std::ranges::find(units, '`') != units.end(); });
  }
  void RemoveDead() override { programs_.clear(); }

  Isolate& vm_;
  absl::flat_hash_map<std::tuple<const String*, const EvalSite*, ast::Goal, uint32_t>,
                      SharedFunction*>
      programs_;
};

}  // namespace tickvm::js
