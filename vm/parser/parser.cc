#include "vm/parser/parser.h"

#include <absl/container/flat_hash_map.h>

#include <utility>
#include <vector>

#include "vm/parser/grammar.h"
#include "vm/parser/scope_info.h"

namespace tickvm::parser {

struct SyntaxTree::Storage {
  std::shared_ptr<ScriptSummary> script;
  std::shared_ptr<const ScopeInfo> outer_scope;
  Arena arena;
  Function* root = nullptr;
  ModuleInterface module;
  std::optional<ParseError> error;
  absl::flat_hash_map<const Scope*, std::shared_ptr<const ScopeInfo>> described;
};

namespace {

template <typename Body>
SyntaxTree BuildTree(std::shared_ptr<ScriptSummary> script,
                     std::shared_ptr<const ScopeInfo> outer_scope, const Body& parse) {
  auto storage = std::make_unique<SyntaxTree::Storage>();
  storage->script = std::move(script);
  storage->outer_scope = std::move(outer_scope);
  try {
    storage->root = parse(*storage);
  } catch (ParseError& error) {
    storage->error = std::move(error);
    storage->script->atoms.ClearBindings();
  }
  return SyntaxTree(std::move(storage));
}

}  // namespace

SyntaxTree::SyntaxTree(std::unique_ptr<Storage> storage) : storage_(std::move(storage)) {}
SyntaxTree::SyntaxTree(SyntaxTree&&) noexcept = default;
SyntaxTree& SyntaxTree::operator=(SyntaxTree&&) noexcept = default;
SyntaxTree::~SyntaxTree() = default;

const std::optional<ParseError>& SyntaxTree::error() const { return storage_->error; }
Function* SyntaxTree::root() const { return storage_->root; }
const std::string& SyntaxTree::source_url() const { return storage_->script->source_url; }
const ModuleInterface& SyntaxTree::module() const { return storage_->module; }

LazyFunction SyntaxTree::Defer(const Function* function) {
  return {function->info, storage_->script, Describe(function->outer_scope)};
}

std::shared_ptr<const ScopeInfo> SyntaxTree::Describe(const Scope* scope) {
  std::shared_ptr<const ScopeInfo> info;
  std::vector<const Scope*> undescribed;
  for (; scope != nullptr; scope = scope->outer) {
    if (const auto* original = static_cast<const AnalyzedScope*>(scope)->restored_from) {
      info = *original;
      break;
    }
    if (auto it = storage_->described.find(scope); it != storage_->described.end()) {
      info = it->second;
      break;
    }
    if (ScopeInfo::IsNeededFor(*scope)) undescribed.push_back(scope);
  }
  for (auto it = undescribed.rbegin(); it != undescribed.rend(); ++it) {
    info = std::make_shared<const ScopeInfo>(**it, info, storage_->script);
    storage_->described[*it] = info;
  }
  return info;
}

SyntaxTree Parse(Text source, const ParseOptions& options) {
  auto script = std::make_shared<ScriptSummary>();
  script->is_module = options.goal == Goal::kModule;
  return BuildTree(std::move(script), options.outer_scope, [&](SyntaxTree::Storage& tree) {
    return Grammar(source, source.size(), options.stack_limit, *tree.script, tree.arena,
                   tree.outer_scope)
        .ParseProgram(options, tree.module);
  });
}

SyntaxTree Parse(Text source, const LazyFunction& function, uintptr_t stack_limit) {
  return BuildTree(function.script, function.outer_scope, [&](SyntaxTree::Storage& tree) {
    return Grammar(source, function.info->end, stack_limit, *tree.script, tree.arena,
                   tree.outer_scope)
        .ParseAgain(*function.info);
  });
}

}  // namespace tickvm::parser
