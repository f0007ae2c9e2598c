#include "vm/runtime/deferred_globals.h"

#include <absl/container/flat_hash_map.h>

#include "vm/heap/isolate.h"
#include "vm/objects/names.h"
#include "vm/objects/property_table.h"
#include "vm/objects/upcalls.h"

namespace tickvm::js {
namespace {

struct DeferredGlobals : Extension {
  explicit DeferredGlobals(Isolate&) {}
  absl::flat_hash_map<PropertyKey, JSObject* (*)(Isolate&)> makers;
};

}  // namespace

void DeferGlobal(Isolate& vm, std::string_view name, JSObject* (*make)(Isolate& vm)) {
  const PropertyKey key = PermanentKey(vm, name);
  vm.extension<DeferredGlobals>().makers[key] = make;
  vm.global()->MakeShapeUnique()->AddEntry(
      key, {static_cast<uint32_t>(VirtualProperty::kDeferredGlobal), kMethodAttributes | kVirtual});
}

Value MakeDeferredGlobal(Isolate& vm, PropertyKey name) {
  return vm.extension<DeferredGlobals>().makers.at(name)(vm);
}

}  // namespace tickvm::js
