#include "vm/runtime/species.h"

#include "vm/caches/property_watch.h"
#include "vm/objects/array.h"
#include "vm/objects/names.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

struct ArraySpeciesWatch : Extension {
  explicit ArraySpeciesWatch(Isolate&) {}

  PropertyWatch constructor;
  PropertyWatch species;
};

}  // namespace

Result<Value> ReturnReceiver(Isolate&, Arguments args) { return *args.receiver(); }

bool HasDefaultSpecies(Isolate& vm, JSObject* object, JSObject* expected) {
  ArraySpeciesWatch& watch = vm.extension<ArraySpeciesWatch>();
  const auto* const array = Value(object).TryAs<JSArray>();
  const bool is_usual_array = array != nullptr && array->HasUsualProperties() &&
                              expected == *vm.intrinsic(Intrinsic::kArrayConstructor);
  if (is_usual_array && watch.constructor.unchanged() && watch.species.unchanged()) return true;

  if (PeekProperty(vm, object, Name<"constructor">(vm)) != Value(expected)) return false;
  const auto* const species =
      PeekProperty(vm, expected, Name<"@@species">(vm)).TryAs<AccessorPair>();
  const auto* const getter = species != nullptr ? species->getter->TryAs<JSFunction>() : nullptr;
  if (getter == nullptr || getter->info->native != ReturnReceiver) return false;
  if (is_usual_array) {
    watch.constructor.Start(object->prototype(), Name<"constructor">(vm));
    watch.species.Start(expected, Name<"@@species">(vm));
  }
  return true;
}

}  // namespace tickvm::js
