// Remembers, weakly, what the variables of one module or function body held as it ended. Hosts use
// tickvm/top_level_variables.h.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vm/base/result.h"
#include "vm/code/function.h"
#include "vm/heap/fixed_array.h"
#include "vm/heap/isolate.h"

namespace tickvm::js {

class TopLevelWatch final : public Extension {
 public:
  explicit TopLevelWatch(Isolate&) {}

  void Watch(std::string url) { url_ = std::move(url); }
  bool Watches(const std::string& url) const { return url_ == url; }

  // A runtime function of any number of values and contexts.
  static Result<Value> Note(Isolate& vm, Arguments args) {
    // A collection that the body's last allocations asked for must come while they are still held.
    TRY(CheckInterrupts(vm));
    FixedArray* const pairs = FixedArray::New(vm, 2 * args.size());
    pairs->flags |= FixedArray::kEphemerons;
    for (size_t i = 0; i < args.size(); ++i) pairs->at(2 * i) = *args[i];
    vm.extension<TopLevelWatch>().tables_.emplace_back(pairs);
    return Value::Undefined();
  }

  void Hold() {
    for (const Value table : tables_) table.AsCell()->flags &= ~FixedArray::kEphemerons;
  }

  void Trace(Tracer& tracer) override {
    for (Value& table : tables_) tracer.Visit(table);
  }

 private:
  std::optional<std::string> url_;
  std::vector<Value> tables_;
};

}  // namespace tickvm::js
