#include "tickvm/inspection.h"

#include <utility>

#include "vm/api/engine.h"
#include "vm/objects/collection.h"
#include "vm/objects/proxy.h"
#include "vm/runtime/promise.h"

namespace tickvm {

Value SkipProxies(const Value& value) {
  js::Value raw = internal::Engine::Raw(value);
  while (const auto* const proxy = raw.TryAs<js::JSProxy>()) {
    if (proxy->target.get() == nullptr) return nullptr;
    raw = proxy->target.get();
  }
  return internal::Engine::WrapBeside(value, raw);
}

std::string_view BuiltInKindOf(const Value& value) {
  using enum js::CellType;
  static constexpr std::pair<js::CellType, std::string_view> kKinds[] = {
      {kObject, "Object"},
      {kArray, "Array"},
      {kFunction, "Function"},
      {kArguments, "Arguments"},
      {kMappedArguments, "Arguments"},
      {kError, "Error"},
      {kBooleanWrapper, "Boolean"},
      {kNumberWrapper, "Number"},
      {kStringWrapper, "String"},
      {kSymbolWrapper, "Symbol"},
      {kBigIntWrapper, "BigInt"},
      {kDate, "Date"},
      {kRegExp, "RegExp"},
      {kMap, "Map"},
      {kSet, "Set"},
      {kWeakMap, "WeakMap"},
      {kWeakSet, "WeakSet"},
      {kWeakRef, "WeakRef"},
      {kPromise, "Promise"},
      {kArrayBuffer, "ArrayBuffer"},
      {kDataView, "DataView"},
      {kGenerator, "Generator"},
      {kAsyncGenerator, "AsyncGenerator"},
      {kProxy, "Proxy"},
      {kMapIterator, "Map Iterator"},
      {kSetIterator, "Set Iterator"},
      {kModuleNamespace, "Module"}};
  const js::Value raw = internal::Engine::Raw(value);
  if (!raw.IsObject()) return {};
  for (const auto& [type, name] : kKinds) {
    if (raw.HasType(type)) return name;
  }
  return raw.Is<js::JSTypedArray>() ? "TypedArray" : "Object";
}

std::optional<IteratorPreview> PreviewIterator(const Value& iterator) {
  auto* const place = internal::Engine::Raw(iterator).TryAs<js::JSCollectionIterator>();
  if (place == nullptr) return std::nullopt;
  IteratorPreview preview{place->kind == js::IterationKind::kEntries, {}};
  js::JSCollection* const collection = place->collection;
  if (collection == nullptr) return preview;
  js::FixedArray* const entries = place->entries;
  const uint64_t position = place->position;
  while (const js::Value* const entry = place->Next()) {
    if (place->kind != js::IterationKind::kValues) {
      preview.values.push_back(internal::Engine::WrapBeside(iterator, entry[0]));
    }
    if (place->kind != js::IterationKind::kKeys) {
      preview.values.push_back(
          internal::Engine::WrapBeside(iterator, entry[collection->entry_width() - 1]));
    }
  }
  place->collection = collection;
  place->entries = entries;
  place->position = position;
  return preview;
}

std::optional<Value> TakeUnhandledPromise(Vm& vm) {
  const internal::Engine& engine = internal::Engine::Of(vm);
  js::JSPromise* const promise = js::TakeUnhandledRejection(engine.isolate());
  return promise != nullptr ? std::optional(engine.Wrap(promise)) : std::nullopt;
}

}  // namespace tickvm
