// Declares variables and resolves references as the parser goes, in one pass.
//
// References wait on a stack. When a scope closes, all its declarations are known: it claims the
// references to them, gives them storage, and leaves the other references to the scope around it.
//
// Invariants:
//  - `Atom::binding` is the innermost open declaration of that name, and `Variable::shadowed`
//    leads to the ones further out. So no scope needs a table, and outside a parse all are null.
//  - A scope's registers lie above those of every scope inside it.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "vm/parser/arena.h"
#include "vm/parser/ast.h"
#include "vm/parser/script_summary.h"

namespace tickvm::parser {

// Every Scope is one of these.
struct AnalyzedScope : Scope {
  AnalyzedScope* parent() const { return static_cast<AnalyzedScope*>(outer); }

  Position start = 0;
  uint32_t depth = 0;
  uint32_t first_reference = 0;
  uint32_t first_block_function = 0;
  uint32_t registers_in_use = 0;
  bool contains_eval = false;
  bool receives_eval_vars = false;
  // A function body or catch block may not redeclare the parameters in the scope around it.
  bool excludes_outer_names = false;
  Variable* last_variable = nullptr;
  ArenaList<FunctionDeclaration*> hoisted;

  // For a restored scope.
  const std::shared_ptr<const ScopeInfo>* restored_from = nullptr;
  bool is_behind_dynamic_object = false;
  Position position_of_inner_code = 0;
};

// The names of hidden variables, none of which the source can spell as an identifier.
struct HiddenNames {
  explicit HiddenNames(AtomTable& atoms);

  // Whether an Identifier in an expression is `this` or `new.target` rather than a real name.
  bool IsHidden(const Atom* name) const { return name == receiver || name == new_target; }

  const Atom* receiver;
  const Atom* new_target;
  const Atom* active_function;
  const Atom* home_object;
  const Atom* dynamic_object;
  const Atom* instance_initializer;
  const Atom* initializer_copy;
  const Atom* instance_brand;
  const Atom* static_brand;
  const Atom* arguments;  // Not hidden, but declared on demand like them.
};

class ScopeAnalyzer {
 public:
  // For `Variable::initialized_at`: every reference must check for the hole.
  static constexpr Position kNeverCertain = std::numeric_limits<Position>::max();

  // `outer` describes the scopes around the code to be parsed, and must outlive the tree.
  ScopeAnalyzer(ScriptSummary& script, Arena& arena, const std::shared_ptr<const ScopeInfo>& outer);

  const HiddenNames& names() const { return names_; }
  AnalyzedScope* current() const { return current_; }

  AnalyzedScope* Open(ScopeKind kind, Position start);
  // Opens `function->scope`. The first function opened is the root.
  void OpenFunction(Function* function, ScopeKind kind);
  // Returns the scope, or null if it declares nothing.
  Scope* Close();

  // A class's initializer is parsed a field at a time, with other code in between.
  void Suspend();
  void Resume(Scope* scope);

  // These report redeclarations.
  Variable* DeclareLexical(const Atom* name, VariableMode mode, Position position);
  Variable* DeclareVar(const Atom* name, Position position);
  // Declares `declaration.variable`, and has the current scope create the closure.
  void DeclareFunction(FunctionDeclaration& declaration, const Atom* name, Position position,
                       bool is_plain_sloppy_function);
  // Declares in the current scope, whatever is there.
  Variable* Declare(const Atom* name, VariableMode mode);
  Variable* DeclareInContext(const Atom* name, VariableMode mode);
  // The variable for a private method's or accessor's closure.
  Variable* DeclarePrivateFunction(const Atom* name, PropertyKind kind);
  Variable* FindInCurrentScope(const Atom* name) const { return FindOpen(name, current_); }

  // An identifier that is resolved when the scope that declares it closes.
  Identifier* Reference(const Atom* name, Position position);
  PrivateName* ReferencePrivate(const Atom* name, Position position);
  // An identifier that declares `variable`.
  Identifier* Bound(Variable* variable, Position position);
  void RecordDirectEval(bool is_strict);

  size_t reference_count() const { return references_.size(); }
  void ForgetReferencesAfter(size_t count) { references_.resize(count); }

  // Frees the tree of `function`, which has just closed and began at `mark`. Returns the names
  // that it leaves unresolved; the result is valid until the next call.
  std::span<const FreeName> DropTree(Function* function, const Arena::Mark& mark);
  // Has the effect of parsing `function` and dropping its tree.
  void Skip(Function* function);

  // Resolves what the root has left, in the scopes around it.
  void Finish();

 private:
  struct PendingReference {
    const Atom* name;
    Identifier* node;  // Null if it was in a tree that has been dropped.
    // All code before this has run, if it runs at all. For a private name, where it stands.
    Position position;
    bool is_assigned = false;
    bool is_from_inner_function = false;
    bool is_dynamic = false;
  };

  // A function in a block of sloppy code, which may get a var as well (Annex B.3.3).
  struct BlockFunction {
    FunctionDeclaration* declaration;
    const Scope* scope;
  };

  static Variable* FindOpen(const Atom* name, const Scope* scope);
  AnalyzedScope* VarScope() const;
  Variable* AddVariable(AnalyzedScope* scope, const Atom* name, VariableMode mode);
  Identifier* Enqueue(Identifier* node, const Atom* name, Position position);
  const Atom* PrivateFunctionName(const Atom* name, PropertyKind kind);

  // In scope_resolver.cc.
  void HoistBlockFunctions();
  void DeclareImplicitVariables();
  Variable* DeclareOnDemand(const Atom* name);
  void DeclareArguments();
  void AddHomeObject(Function* function);
  void ResolveReferences();
  void Bind(const PendingReference& reference, Variable* variable, bool is_dynamic);
  void FindPrivateParts(PrivateName& use);
  void Unbind();
  void Allocate();
  void AllocateParameters();

  // In outer_scopes.cc.
  void Restore(const std::shared_ptr<const ScopeInfo>& innermost);
  Variable* FindRestored(const Atom* name, AnalyzedScope* scope);
  bool IsInSloppyEval() const;
  bool ConflictsWithCaller(const Atom* name) const;
  void PlaceEvalVars();

  ScriptSummary& script_;
  Arena& arena_;
  const HiddenNames names_;
  AnalyzedScope* current_ = nullptr;
  Function* root_ = nullptr;
  // Where a sloppy eval's vars go; null for the global object.
  AnalyzedScope* caller_var_scope_ = nullptr;
  std::vector<PendingReference> references_;
  std::vector<BlockFunction> block_functions_;
  std::vector<FreeName> free_names_;
};

// Every reference to a private name is one of these.
struct PrivateIdentifier : Identifier {
  PrivateName use;
};

inline bool IsPrivateName(const Atom* name) { return name->text[0] == '#'; }

[[noreturn]] void FailRedeclaration(const Atom* name, Position position);

}  // namespace tickvm::parser
