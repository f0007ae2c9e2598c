// The result of scope analysis: where each variable lives.
//
// Invariants:
//  - At run time the context chain holds one context for each enclosing scope that
//    `needs_context()`, and no other. The distance to a variable's context is the number of such
//    scopes from the current one up to, but not including, `Variable::scope`.
//  - `Scope::outer` continues past the function being compiled, through scopes restored from a
//    ScopeInfo. Those list no variables, and blocks without a context are left out.
//  - Nothing is looked up by name in a context. `with` and sloppy `eval` keep their names in an
//    object instead: see `Scope::dynamic_object`.
#pragma once

#include <cstdint>
#include <span>

#include "vm/parser/text.h"

namespace tickvm::parser {

struct Function;
struct FunctionDeclaration;
struct Scope;

enum class VariableMode : uint8_t {
  kVar,             // Starts as undefined. Also a function declared at the top of a var scope.
  kParameter,       // Of a simple parameter list. The names in any other list are kLet.
  kCatchParameter,  // `catch (e)`. The names in a catch pattern are kLet.
  kFunctionName,    // A function expression's own name. Assignment throws only in strict code.
  kLet,             // Also a class declaration.
  kBlockFunction,   // A function declared in a block or module: kLet, but set on entry.
  kConst,           // Also an import, and a class's name inside the class.
  kHidden,          // `this`, `new.target` and others that the source cannot name.
  kAbsent,          // A hidden variable with no value and no storage; see Class.
  kUndeclared,      // No enclosing scope declares it, so it is global.

  // A private name. The variable holds the name's unique key.
  kPrivateField,
  kPrivateMethod,
  kPrivateGetter,
  kPrivateSetter,
  kPrivateAccessorPair,
};

enum class Location : uint8_t {
  kNone,       // Only for kAbsent.
  kRegister,   // Local `index` of the frame, below Function::register_count.
  kParameter,  // Argument `index` of the frame, from 0.
  kReceiver,   // The frame's receiver: a `this` that no closure captures.
  kContext,    // Slot `index` of the context of `scope`, from 0.
  kImport,     // As kContext, but the slot refers to another module's variable.
  kGlobal,     // By name: the scripts' top-level let, const and class, then the global object.
  kEvalObject  // By name, in `scope->dynamic_object`. Only declarations have it, no Identifier.
};

struct Variable {
  bool is_const() const { return mode == VariableMode::kConst; }
  bool is_lexical() const { return mode >= VariableMode::kLet && mode <= VariableMode::kConst; }

  const Atom* name = nullptr;  // Null for kUndeclared: use the Identifier's.
  Scope* scope = nullptr;      // Null for kUndeclared.
  Variable* next = nullptr;    // In `scope`, in order of declaration.
  uint32_t index = 0;
  VariableMode mode = VariableMode::kVar;
  Location location = Location::kNone;
  // Some code may store to it, other than its lexical declaration, hoisting or the prologue.
  bool is_assigned = false;
  // Some reference checks for the hole, so each entry to the scope must store one.
  bool needs_hole = false;
  // A kVar that only a function in a block declares (Annex B.3.3). If it is global and a
  // top-level lexical declaration has its name, it is neither declared nor assigned.
  bool is_block_function_alias = false;
  bool is_static = false;  // For a private name.

  // The rest is the parser's own.
  bool is_captured = false;
  Position initialized_at = 0;  // For kVar, its latest declaration.
  Variable* shadowed = nullptr;
};

enum class ScopeKind : uint8_t {
  // Var scopes.
  kScript,
  kModule,
  kEval,
  kFunction,
  kBody,  // The body of a function whose parameter list is not simple, or a static block.

  kBlock,  // Also a loop head, a class's name, a class body, and a method's home object.
  kSwitch,
  kCatch,
  kWith,
};

// To enter a scope: create its context if it needs one, store the hole in each variable that
// `needs_hole` and undefined in each kVar, then create its `functions`. Sibling scopes share
// registers.
//
// In a script or sloppy eval, `variables` also lists what to declare elsewhere: kGlobal ones,
// kEvalObject ones, and kVars that the calling function already has (their `scope` is not this
// one, and they keep their value).
struct Scope {
  bool needs_context() const { return context_size > 0; }
  bool is_var_scope() const { return kind <= ScopeKind::kBody; }

  ScopeKind kind = ScopeKind::kBlock;
  Scope* outer = nullptr;
  Function* function = nullptr;  // Whose frame holds its registers. Null in a restored scope.
  Variable* variables = nullptr;
  std::span<FunctionDeclaration*> functions;  // In source order: the last of a name wins.
  uint32_t context_size = 0;

  // Holds an object that is searched for names before the scopes further out are: the operand of
  // `with`, or, in a var scope that calls sloppy eval, an object without a prototype that is
  // created on entry and receives the eval's vars. Always in the context.
  Variable* dynamic_object = nullptr;
};

// The persistent description of a scope and those around it. Immutable, and independent of any
// tree and of the JavaScript heap. Null stands for the global scope.
class ScopeInfo;

}  // namespace tickvm::parser
