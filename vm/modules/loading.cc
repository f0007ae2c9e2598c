// Finds, parses and links the modules that one needs, for the embedder and for `import()`.
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>

#include "vm/compiler/upcalls.h"
#include "vm/modules/module.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/promise_capability.h"
#include "vm/runtime/properties.h"

namespace tickvm::js {
namespace {

void RecordInterface(Module& module, const ast::ModuleInterface& interface) {
  for (const ast::Atom* const specifier : interface.requests) {
    module.specifiers.push_back(specifier->text.ToUtf8());
  }
  for (const ast::LocalExport& entry : interface.local_exports) {
    module.local_exports[entry.export_name->text.ToUtf16()] = entry.variable->index;
  }
  for (const ast::IndirectExport& entry : interface.indirect_exports) {
    Module::ForeignName& source = module.indirect_exports[entry.export_name->text.ToUtf16()];
    source = {entry.request, std::nullopt, entry.position};
    if (entry.import_name != nullptr) source.name = entry.import_name->text.ToUtf16();
  }
  module.star_exports.assign(interface.star_exports.begin(), interface.star_exports.end());
}

Result<Module*> AddModule(Isolate& vm, const std::string& url,
                          std::shared_ptr<const Script> script) {
  ModuleRegistry& registry = vm.extension<ModuleRegistry>();
  if (Module* const known = registry.Find(url)) return known;
  ast::ParseOptions options;
  options.goal = ast::Goal::kModule;
  ast::SyntaxTree tree = TRY(ParseSource(vm, *script, options));

  Module& module = *registry.modules.emplace_back(std::make_unique<Module>());
  module.id = static_cast<int32_t>(registry.modules.size() - 1);
  FixedArray* const context =
      FixedArray::NewPinned(vm, kContextFirstSlotIndex + tree.root()->scope->context_size);
  module.origin =
      std::make_shared<const Origin>(Origin{std::move(script), url, context, module.id});
  module.has_top_level_await = tree.root()->info->is_async;
  RecordInterface(module, tree.module());
  module.tree = std::move(tree);
  return registry.by_url[url] = &module;
}

Result<Module*> LoadModule(Isolate& vm, std::string_view specifier, std::string_view referrer) {
  ModuleRegistry& registry = vm.extension<ModuleRegistry>();
  if (registry.host == nullptr) {
    return ThrowTypeError(vm, "Cannot import '", specifier, "': this VM has no module loader");
  }
  const std::string url = TRY(registry.host->Resolve(vm, specifier, referrer));
  if (Module* const known = registry.Find(url)) return known;
  return AddModule(vm, url, TRY(registry.host->Load(vm, url)));
}

// After a failure nothing counts as linked, so a later import meets the same error.
Result<void> LoadAndLinkGraph(Isolate& vm, Module& root) {
  if (root.status != Module::Status::kUnlinked) return {};
  std::vector<Module*> graph = {&root};
  absl::flat_hash_set<const Module*> seen = {&root};
  for (size_t next = 0; next < graph.size(); ++next) {
    Module& module = *graph[next];
    for (size_t i = 0; i < module.specifiers.size(); ++i) {
      if (i == module.requested.size()) {
        Module* const loaded = TRY(LoadModule(vm, module.specifiers[i], module.origin->referrer));
        // The host may have imported this module meanwhile.
        if (i == module.requested.size()) module.requested.push_back(loaded);
      }
      Module* const needed = module.requested[i];
      if (needed->status == Module::Status::kUnlinked && seen.insert(needed).second) {
        graph.push_back(needed);
      }
    }
  }
  for (auto module = graph.rbegin(); module != graph.rend(); ++module) {
    if ((*module)->tree) TRY(LinkModule(vm, **module));
  }
  for (Module* const module : graph) {
    module->status = std::max(module->status, Module::Status::kLinked);
  }
  return {};
}

struct DynamicImport : FixedArray {
  Field<JSPromise> promise;
  Field<String> referrer;
  uint64_t module_id;
};

Result<void> FinishDynamicImport(Isolate& vm, Handle<> data, Handle<> error, bool rejected) {
  const Root promise(vm, *data->As<DynamicImport>()->promise);
  Module& module = *vm.extension<ModuleRegistry>().modules[data->As<DynamicImport>()->module_id];
  const Root outcome(vm, rejected ? *error : NamespaceOf(vm, module));
  TRY(SettleCapability(vm, promise, outcome, rejected));
  return {};
}

Result<void> RunDynamicImport(Isolate& vm, Handle<DynamicImport> import, String* specifier) {
  Module& module = *TRY(LoadModule(vm, specifier->ToUtf8(), import->referrer->ToUtf8()));
  import->module_id = module.id;
  TRY(LoadAndLinkGraph(vm, module));
  JSPromise* const evaluated = TRY(EvaluateModule(vm, module));
  WhenSettled(vm, evaluated, FinishDynamicImport, *import);
  return {};
}

// The second argument of import(). The loader decides a module's type, so this is only checked.
Result<void> CheckImportOptions(Isolate& vm, Handle<> options) {
  if (options->IsUndefined()) return {};
  if (!options->IsObject())
    return ThrowTypeError(vm, "The second argument of import() must be an object");
  const Root attributes(vm, TRY(Get(vm, options, Name<"with">(vm))));
  if (attributes->IsUndefined()) return {};
  if (!attributes->IsObject()) return ThrowTypeError(vm, "The 'with' option must be an object");
  RootedVector keys(vm);
  TRY(EnumerableOwnKeys(vm, attributes.Cast<JSObject>(), keys));
  bool is_supported = true;
  for (size_t i = 0; i < keys.size(); ++i) {
    const PropertyKey key = PropertyKey::FromWord(keys[i]);
    String* const value = TRY(Get(vm, attributes, key)).TryAs<String>();
    if (value == nullptr) return ThrowTypeError(vm, "An import attribute's value must be a string");
    is_supported &= key == Name<"type">(vm) && value->Equals(Atom<"json">(vm));
  }
  if (is_supported) return {};
  return ThrowTypeError(vm, "The only import attribute supported is type: \"json\"");
}

Result<void> StartDynamicImport(Isolate& vm, Handle<> data, Handle<> specifier, bool) {
  const Handle<DynamicImport> import = data.Cast<DynamicImport>();
  if (RunDynamicImport(vm, import, specifier->As<String>()).ok()) return {};
  return RejectWithException(vm, Root(vm, *import->promise));
}

}  // namespace

void SetModuleHost(Isolate& vm, std::unique_ptr<ModuleHost> host) {
  vm.extension<ModuleRegistry>().host = std::move(host);
}

Result<Module*> PrepareModule(Isolate& vm, std::shared_ptr<const Script> script) {
  const std::string url = script->url();
  Module& module = *TRY(AddModule(vm, url, std::move(script)));
  TRY(LoadAndLinkGraph(vm, module));
  return &module;
}

Result<JSPromise*> RunModule(Isolate& vm, std::shared_ptr<const Script> script) {
  return EvaluateModule(vm, *TRY(PrepareModule(vm, std::move(script))));
}

JSObject* FindModuleNamespace(Isolate& vm, const std::string& url) {
  Module* const module = vm.extension<ModuleRegistry>().Find(url);
  if (module == nullptr || module->status == Module::Status::kUnlinked) return nullptr;
  return NamespaceOf(vm, *module);
}

Result<Value> runtime::ImportDynamically(Isolate& vm, Arguments args) {
  const Root promise(vm, JSPromise::New(vm));
  const Result<String*> converted = ToString(vm, args[1]);
  const Root specifier(vm, converted.ok() ? converted.value() : nullptr);
  if (converted.ok() && CheckImportOptions(vm, args[2]).ok()) {
    auto* const import = NewRecord<DynamicImport>(vm);
    import->promise = *promise;
    import->referrer = args[0]->As<String>();
    EnqueueJob(vm, StartDynamicImport, import, *specifier);
  } else {
    TRY(RejectWithException(vm, promise));
  }
  return *promise;
}

Result<Value> runtime::GetImportMeta(Isolate& vm, Arguments args) {
  const ModuleRegistry& registry = vm.extension<ModuleRegistry>();
  Module& module = *registry.modules[args[0]->AsInt32()];
  if (module.meta.IsHole()) {
    const Root meta(vm, NewObject<PlainObject>(vm, nullptr));
    if (registry.host) TRY(registry.host->InitializeImportMeta(vm, module.origin->referrer, meta));
    module.meta = *meta;
  }
  return module.meta;
}

}  // namespace tickvm::js
