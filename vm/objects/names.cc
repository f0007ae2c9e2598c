#include "vm/objects/names.h"

#include <absl/container/flat_hash_map.h>

#include <atomic>
#include <string>

#include "vm/heap/heap.h"
#include "vm/objects/symbol.h"

namespace tickvm::js {
namespace {

class WellKnownSymbols : public Extension {
 public:
  explicit WellKnownSymbols(Isolate& vm) : vm_(vm) {}

  PropertyKey Find(std::string_view name) {
    PropertyKey& key = by_name_[std::string(name)];
    if (key.IsEmpty()) {
      key = Symbol::New(vm_, String::FromLatin1(vm_, std::string("Symbol.").append(name)))->key();
    }
    return key;
  }

 private:
  Isolate& vm_;
  absl::flat_hash_map<std::string, PropertyKey> by_name_;
};

}  // namespace

size_t NextNameIndex() {
  static std::atomic<size_t> count = 0;
  const size_t index = ++count;
  VM_CHECK(index < Isolate::kMaxNames);
  return index;
}

PropertyKey PermanentKey(Isolate& vm, std::string_view text) {
  const PropertyKey key = text.starts_with("@@")
                              ? vm.extension<WellKnownSymbols>().Find(text.substr(2))
                              : KeyFromUtf8(vm, text);
  if (!key.IsIndex()) vm.heap().KeepForever(key.word().AsCell());
  return key;
}

}  // namespace tickvm::js
