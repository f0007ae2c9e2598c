// Leads each import to the variable that it names, and readies a module to run.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include <utility>

#include "vm/compiler/compiler.h"
#include "vm/modules/module.h"

namespace tickvm::js {
namespace {

Result<ExportedVariable> ResolveForeignName(Isolate& vm, const Module& module,
                                            const Module::ForeignName& source) {
  Module& exporter = *module.requested[source.request];
  if (!source.name) return ExportedVariable{&exporter, std::nullopt};
  const ExportResolution resolution = ResolveExport(exporter, *source.name);
  if (resolution.variable) return *resolution.variable;
  return ThrowSyntaxErrorAt(
      vm, *module.origin->script, {source.position, source.position + 1},
      absl::StrCat("The requested module '", module.specifiers[source.request],
                   resolution.is_ambiguous ? "' contains conflicting star exports for name '"
                                           : "' does not provide an export named '",
                   ast::Text(*source.name).ToUtf8(), "'"));
}

}  // namespace

FixedArray* ExportedVariable::Locate(Isolate& vm) const {
  Value context = module->origin->module_context;
  if (!slot) {
    const Value parent_and_slot[] = {Value::Undefined(), NamespaceOf(vm, *module)};
    context = FixedArray::New(vm, parent_and_slot);
  }
  const Value location[] = {context, Value::Integer(slot.value_or(0))};
  return FixedArray::New(vm, location);
}

// The specification's recursion gives the one variable that can be reached, if there is just one.
ExportResolution ResolveExport(Module& module, const std::u16string& name) {
  using Question = std::pair<Module*, std::u16string_view>;
  std::vector<Question> open = {{&module, name}};
  absl::flat_hash_set<Question> asked;
  std::optional<ExportedVariable> answer;
  while (!open.empty()) {
    const auto [exporter, wanted] = open.back();
    open.pop_back();
    if (!asked.insert({exporter, wanted}).second) continue;
    std::optional<ExportedVariable> found;
    if (const auto local = exporter->local_exports.find(wanted);
        local != exporter->local_exports.end()) {
      found = {exporter, local->second};
    } else if (const auto indirect = exporter->indirect_exports.find(wanted);
               indirect != exporter->indirect_exports.end()) {
      Module* const source = exporter->requested[indirect->second.request];
      if (indirect->second.name) {
        open.emplace_back(source, *indirect->second.name);
      } else {
        found = {source, std::nullopt};
      }
    } else if (wanted != u"default") {
      for (Module* const source : FindStarExporters(*exporter, wanted)) {
        open.emplace_back(source, wanted);
      }
    }
    if (found && answer && found != answer) return {std::nullopt, /*is_ambiguous=*/true};
    if (found) answer = found;
  }
  return {answer};
}

Result<void> LinkModule(Isolate& vm, Module& module) {
  FixedArray* const context = module.origin->module_context;
  const auto slot_of = [context](const ast::Variable* variable) -> Field<Value>& {
    return context->at(kContextFirstSlotIndex + variable->index);
  };
  for (const auto& [name, source] : module.indirect_exports) {
    TRY(ResolveForeignName(vm, module, source));
  }
  for (const ast::ModuleImport& import : module.tree->module().imports) {
    if (import.import_name == nullptr) {
      slot_of(import.variable) = NamespaceOf(vm, *module.requested[import.request]);
      continue;
    }
    const Module::ForeignName source{import.request, import.import_name->text.ToUtf16(),
                                     import.position};
    slot_of(import.variable) = TRY(ResolveForeignName(vm, module, source)).Locate(vm);
  }

  ast::Function& code = *module.tree->root();
  const Value outer = code.scope->needs_context() ? context : Value::Undefined();
  Unit unit{vm, *module.tree, module.origin};
  for (const ast::Variable* v = code.scope->variables; v != nullptr; v = v->next) {
    if (v->location == ast::Location::kContext && v->mode == ast::VariableMode::kVar) {
      slot_of(v) = Value::Undefined();
    }
  }
  for (const ast::FunctionDeclaration* const declaration : code.scope->functions) {
    if (declaration->variable->location != ast::Location::kContext) continue;
    slot_of(declaration->variable) =
        JSFunction::New(vm, TRY(unit.NewFunction(*declaration->function)), outer);
  }
  module.function = JSFunction::New(vm, TRY(unit.NewFunction(code)), outer);
  module.tree.reset();
  return {};
}

}  // namespace tickvm::js
