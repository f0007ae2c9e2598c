// Finds the names that reach a module through `export *`.
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <vector>

#include "vm/modules/module.h"

namespace tickvm::js {
namespace {

// Visits `root` and, once each, the modules behind those for which `visit` returns true.
void WalkStarExports(Module& root, absl::FunctionRef<bool(Module&)> visit) {
  std::vector<Module*> open = {&root};
  absl::flat_hash_set<const Module*> seen = {&root};
  while (!open.empty()) {
    Module& module = *open.back();
    open.pop_back();
    if (!visit(module)) continue;
    for (const uint32_t request : module.star_exports) {
      if (seen.insert(module.requested[request]).second) open.push_back(module.requested[request]);
    }
  }
}

StarIndex IndexStarExports(Module& root) {
  StarIndex index;
  WalkStarExports(root, [&index](Module& module) {
    for (const auto& [name, slot] : module.local_exports) index.exporters[name].push_back(&module);
    for (const auto& [name, source] : module.indirect_exports) {
      index.exporters[name].push_back(&module);
    }
    for (const uint32_t request : module.star_exports) {
      index.importers[module.requested[request]].push_back(&module);
    }
    return true;
  });
  return index;
}

// Whether every way from `exporter` up to `root` passes a module with an export of that name.
bool IsExportHidden(const Module& root, const Module& exporter, std::u16string_view name) {
  std::vector<const Module*> open = {&exporter};
  absl::flat_hash_set<const Module*> seen;
  while (!open.empty()) {
    const Module* const module = open.back();
    open.pop_back();
    for (const Module* const importer : root.star_index->importers.at(module)) {
      if (importer == &root) return false;
      if (!importer->ExportsItself(name) && seen.insert(importer).second) open.push_back(importer);
    }
  }
  return true;
}

}  // namespace

std::vector<Module*> FindStarExporters(Module& module, std::u16string_view name) {
  // An index takes memory for every name, which a few searches are not worth.
  constexpr uint32_t kSearchesWithoutIndex = 16;
  std::vector<Module*> found;
  if (module.star_exports.empty() || ++module.star_searches <= kSearchesWithoutIndex) {
    WalkStarExports(module, [&](Module& candidate) {
      if (!candidate.ExportsItself(name)) return true;
      found.push_back(&candidate);
      return false;
    });
    return found;
  }
  if (!module.star_index) module.star_index = IndexStarExports(module);
  const auto exporters = module.star_index->exporters.find(name);
  if (exporters == module.star_index->exporters.end()) return {};
  found = exporters->second;
  if (found.size() > 1) {
    std::erase_if(found, [&](Module* exporter) { return IsExportHidden(module, *exporter, name); });
  }
  return found;
}

std::set<std::u16string> CandidateExportNames(Module& module) {
  std::set<std::u16string> names;
  WalkStarExports(module, [&names](Module& exporter) {
    for (const auto& [name, slot] : exporter.local_exports) names.insert(name);
    for (const auto& [name, source] : exporter.indirect_exports) names.insert(name);
    return true;
  });
  return names;
}

}  // namespace tickvm::js
