// One module on its way from source to evaluation, and the VM's list of them.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "vm/compiler/unit.h"
#include "vm/heap/isolate.h"
#include "vm/modules/modules.h"

namespace tickvm::js {

struct Module;

// What lies behind a module's `export *` lines, so that finding a name need not visit it all.
struct StarIndex {
  // The modules that export each name themselves.
  absl::flat_hash_map<std::u16string_view, std::vector<Module*>> exporters;
  // The modules that have an `export *` from each.
  absl::flat_hash_map<const Module*, std::vector<const Module*>> importers;
};

struct Module {
  // A name that a requested module exports; with no name, its namespace.
  struct ForeignName {
    uint32_t request;
    std::optional<std::u16string> name;
    ast::Position position;
  };
  enum class Status : uint8_t { kUnlinked, kLinked, kEvaluating, kEvaluatingAsync, kEvaluated };

  void Trace(Tracer& tracer) {
    tracer.VisitPinned(origin->module_context);
    for (Value* const value : {&function, &exports, &meta, &error, &promise}) tracer.Visit(*value);
  }
  bool ExportsItself(std::u16string_view name) const {
    return local_exports.contains(name) || indirect_exports.contains(name);
  }
  bool HasFailed() const { return !error.IsHole(); }

  // Its index in ModuleRegistry::modules, by which jobs refer to it.
  int32_t id = 0;
  Status status = Status::kUnlinked;
  std::shared_ptr<const Origin> origin;
  // Kept until the imports are resolved, since the bytecode depends on where they lead.
  std::optional<ast::SyntaxTree> tree;
  bool has_top_level_await = false;

  std::vector<std::string> specifiers;
  // One for each specifier that has been loaded.
  std::vector<Module*> requested;
  // To their context slots.
  std::map<std::u16string, uint32_t, std::less<>> local_exports;
  std::map<std::u16string, ForeignName, std::less<>> indirect_exports;
  std::vector<uint32_t> star_exports;
  // Made once enough names have been looked for behind `star_exports`.
  std::optional<StarIndex> star_index;
  uint32_t star_searches = 0;

  // Each is the hole until there is one.
  Value function = Value::Hole();
  Value exports = Value::Hole();
  Value meta = Value::Hole();
  Value error = Value::Hole();
  Value promise = Value::Hole();

  // The specification's fields for evaluating cycles.
  uint32_t ancestor_index = 0;
  Module* cycle_root = nullptr;
  // Set while it waits or runs asynchronously: its place among the modules that do.
  std::optional<uint64_t> async_order;
  uint32_t pending_dependencies = 0;
  std::vector<Module*> async_parents;
};

struct ModuleRegistry : Extension {
  explicit ModuleRegistry(Isolate&) {}
  RootKind root_kind() const override { return RootKind::kModules; }
  void Trace(Tracer& tracer) override {
    for (const std::unique_ptr<Module>& module : modules) module->Trace(tracer);
  }
  // Null if there is none.
  Module* Find(const std::string& url) const {
    const auto found = by_url.find(url);
    return found == by_url.end() ? nullptr : found->second;
  }

  std::unique_ptr<ModuleHost> host;
  std::vector<std::unique_ptr<Module>> modules;
  absl::flat_hash_map<std::string, Module*> by_url;
  uint64_t async_count = 0;
};

// Where an exported variable is.
struct ExportedVariable {
  bool operator==(const ExportedVariable&) const = default;
  // As an ImportSlot.
  FixedArray* Locate(Isolate& vm) const;

  Module* module;
  // If absent, it stands for the module's namespace.
  std::optional<uint32_t> slot;
};

struct ExportResolution {
  std::optional<ExportedVariable> variable;
  bool is_ambiguous = false;
};

// For a name that `module` does not export itself: the modules whose export of it reaches `module`
// by `export *` alone.
std::vector<Module*> FindStarExporters(Module& module, std::u16string_view name);
// Sorted. Some may turn out to be ambiguous, or to be another module's `default`.
std::set<std::u16string> CandidateExportNames(Module& module);
ExportResolution ResolveExport(Module& module, const std::u16string& name);
// Resolves the imports of a module whose whole graph is loaded, and compiles it.
Result<void> LinkModule(Isolate& vm, Module& module);
// Loads and links `script` and all that it imports.
Result<Module*> PrepareModule(Isolate& vm, std::shared_ptr<const Script> script);
Result<JSPromise*> EvaluateModule(Isolate& vm, Module& module);
JSObject* NamespaceOf(Isolate& vm, Module& module);

}  // namespace tickvm::js
