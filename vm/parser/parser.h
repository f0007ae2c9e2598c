// Turns source text into a resolved syntax tree. Knows nothing of the JavaScript heap.
//
// A script is checked whole, once. Only its top-level code and the functions that look as if they
// are called at once keep their trees; every other function is parsed again on its first call,
// and that parse skips the functions inside it. So no text is parsed more than twice.
//
// The source must stay where it is for as long as a tree made from it is in use. The trees and
// LazyFunctions of one script share its names, so only one thread may use them at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "vm/parser/ast.h"

namespace tickvm::parser {

struct ScriptSummary;

enum class Goal : uint8_t {
  kScript,
  kModule,
  kIndirectEval,
  kDirectEval,
  // These two give a script whose one statement is the function, as an expression.
  //
  // The source is what the Function constructors assemble:
  // "[async ]function[*] anonymous(PARAMETERS\n) {\nBODY\n}".
  kFunctionConstructor,
  // The source is a function's body, as in a CommonJS file.
  kFunctionBody,
};

struct ParseOptions {
  Goal goal = Goal::kScript;
  // The lowest address that the native stack may reach, give or take 16 KB.
  uintptr_t stack_limit = 0;

  // For kDirectEval: whether the caller is strict, and the scope of the call.
  bool is_strict = false;
  std::shared_ptr<const ScopeInfo> outer_scope;
  // For kFunctionConstructor: the ')' that must end the parameters.
  Position parameters_end = 0;
  // For kFunctionBody.
  std::span<const Text> parameter_names;
};

struct ParseError {
  enum class Kind : uint8_t { kSyntax, kStackOverflow };  // A SyntaxError; a RangeError.

  Kind kind = Kind::kSyntax;
  std::string message;  // UTF-8.
  Position start = 0;
  Position end = 0;
};

// All that is needed, with the source, to compile a function later.
struct LazyFunction {
  const FunctionSummary* info = nullptr;  // Owned by `script`.
  std::shared_ptr<ScriptSummary> script;
  std::shared_ptr<const ScopeInfo> outer_scope;
};

// Owns the nodes, scopes and variables of one parse.
class SyntaxTree {
 public:
  struct Storage;

  explicit SyntaxTree(std::unique_ptr<Storage> storage);
  SyntaxTree(SyntaxTree&&) noexcept;
  SyntaxTree& operator=(SyntaxTree&&) noexcept;
  ~SyntaxTree();

  // Set if the parse failed, in which case nothing else may be used.
  const std::optional<ParseError>& error() const;

  // The top-level code, or the function that was asked for.
  Function* root() const;
  // What a `//# sourceURL=` comment calls the script; or empty.
  const std::string& source_url() const;
  // For Goal::kModule.
  const ModuleInterface& module() const;

  // For a function without a tree.
  LazyFunction Defer(const Function* function);
  // For a direct eval in `scope`.
  std::shared_ptr<const ScopeInfo> Describe(const Scope* scope);

 private:
  std::unique_ptr<Storage> storage_;
};

SyntaxTree Parse(Text source, const ParseOptions& options);

// `source` is the whole script again. Fails only for lack of stack.
SyntaxTree Parse(Text source, const LazyFunction& function, uintptr_t stack_limit);

}  // namespace tickvm::parser
