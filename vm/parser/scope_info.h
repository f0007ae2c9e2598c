// The persistent description of a scope: the variables that code inside it may capture.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "vm/parser/function_summary.h"
#include "vm/parser/scope.h"

namespace tickvm::parser {

struct ScriptSummary;

class ScopeInfo {
 public:
  // `script` owns the names of the scope's variables.
  ScopeInfo(const Scope& scope, std::shared_ptr<const ScopeInfo> outer,
            std::shared_ptr<ScriptSummary> script);

  // Whether code inside `scope` needs to know of it.
  static bool IsNeededFor(const Scope& scope);

  // `name` may come from another script's table.
  const Variable* Find(const Atom* name) const;
  const std::vector<Variable>& variables() const { return variables_; }

  const std::shared_ptr<const ScopeInfo> outer;
  const ScopeKind kind;
  const uint32_t context_size;
  std::optional<Variable> dynamic_object;

  // Set for the outermost scope of a function or of top-level code.
  std::optional<FunctionForm> function_kind;
  Position creation_position = 0;

 private:
  std::shared_ptr<ScriptSummary> script_;
  std::vector<Variable> variables_;  // By the hash of their names, and without their links.
};

}  // namespace tickvm::parser
