// The recursive-descent parser behind `Parse`. Its methods are spread over one file for each part
// of the grammar.
//
// Two constructs cannot be recognized from their start. An assignment pattern is parsed as a
// literal and converted at its '='. An arrow function's parameters are parsed as an expression,
// which is thrown away at the '=>' to parse them again as what they are.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "vm/parser/arena.h"
#include "vm/parser/ast.h"
#include "vm/parser/failure.h"
#include "vm/parser/lexer.h"
#include "vm/parser/parser.h"
#include "vm/parser/scope_analyzer.h"
#include "vm/parser/script_summary.h"

namespace tickvm::parser {

class Grammar {
 public:
  // Reads `source` up to `end`.
  Grammar(Text source, Position end, uintptr_t stack_limit, ScriptSummary& script, Arena& arena,
          const std::shared_ptr<const ScopeInfo>& outer_scope);

  Function* ParseProgram(const ParseOptions& options, ModuleInterface& module);
  Function* ParseAgain(const FunctionSummary& info);

 private:
  // Whether `in` is an operator here. It is not in the first part of a `for`.
  enum class In : bool { kExcluded, kIncluded };
  // Whether to leave a conditional operator for the caller.
  enum class Extent : bool { kWhole, kUpToQuestion };

  // An enclosing loop, switch or label.
  struct JumpTarget {
    JumpTarget* outer;
    const Statement* statement;
    const Statement* loop = nullptr;  // What `continue` would mean.
    const Atom* label = nullptr;
    Position labeled_position = 0;
  };

  // What the code being parsed may do.
  struct Context {
    bool is_strict = false;
    bool yield_is_operator = false;
    bool await_is_operator = false;
    bool await_is_reserved = false;
    bool is_in_parameters = false;
    bool allows_return = false;
    bool allows_new_target = false;
    bool allows_super_member = false;
    bool allows_super_call = false;
    bool forbids_arguments = false;
    JumpTarget* jump_targets = nullptr;
  };

  // An error in a literal, unless that turns out to be a pattern.
  struct CoverError {
    const char* message = nullptr;
    Range range;
  };

  // What is known of a function before its parameters.
  struct FunctionHeader {
    FunctionForm kind = FunctionForm::kNormal;
    Position start = 0;
    bool is_async = false;
    bool is_generator = false;
    bool is_declaration = false;
    const Atom* name = nullptr;  // As written after `function`.
    Position name_position = 0;
  };

  // The part of a property or class member before its value or parameters.
  struct MemberHead {
    PropertyKind kind = PropertyKind::kValue;
    FunctionHeader function;
    PropertyKey key;
    Lexeme key_token;
  };

  struct ClassState;
  struct ModuleState;

  // Tokens.
  const Lexeme& current() const { return lexer_.current(); }
  Token token() const { return current().token; }
  Position position() const { return current().range.start; }
  Range RangeFrom(Position start) const { return {start, lexer_.previous_end()}; }
  bool Accept(Token expected) {
    if (token() != expected) return false;
    lexer_.Advance();
    return true;
  }
  void Expect(Token expected) {
    if (!Accept(expected)) FailUnexpected();
  }
  bool AcceptContextual(Token keyword);
  void ExpectContextual(Token keyword);
  void ExpectSemicolon();
  [[noreturn]] void FailUnexpected() const;
  void CheckStack() const {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < stack_limit_) {
      FailForLackOfStack(current().range);
    }
  }
  template <typename T>
  T* Make(Position position) {
    T* node = arena_.New<T>();
    node->kind = T::kKind;
    node->position = position;
    return node;
  }

  // grammar.cc
  void InheritFromCaller(const ScopeInfo* scope);
  Function* ParseWrappedFunction(const ParseOptions& options);
  void CheckIdentifier(const Atom* name, Position position) const;
  void CheckBindingName(const Atom* name, Position position) const;
  const Atom* ParseBindingName();
  const Atom* ParseWord();

  // expressions.cc
  Expression* ParseExpression(In in = In::kIncluded);
  Expression* ParseRestOfSequence(Expression* first, In in);
  Expression* ParseAssignment(In in = In::kIncluded, Extent extent = Extent::kWhole);
  Expression* ParseAssignmentOrPattern(In in, Extent extent = Extent::kWhole);
  Expression* FinishAssignment(Expression* target, Position start, In in);
  Expression* ParseYield(In in);
  Expression* ParseConditional(Expression* first_condition, In in);
  Expression* ParseBinary(int min_precedence, In in);
  Expression* ParsePrivateIn(int min_precedence, In in);
  Expression* ParseUnary();
  Expression* ParseAwait();
  Expression* MakeUpdate(Token op, Expression* target, Range range, bool is_prefix);
  void CheckDeleteOperand(const Expression* operand, Range range) const;
  void ReportCoverError() const;

  // calls.cc
  Expression* ParseLeftHandSide();
  Expression* ParseMemberHead();
  Expression* ParseNew();
  Expression* ParseSuper();
  Expression* ParseImportExpression();
  Expression* ParseMemberSuffix(Expression* object);
  Expression* ParseAfterDot(Expression* object, bool is_optional);
  Expression* ParseIndex(Expression* object, bool is_optional);
  Expression* ParseCall(Expression* callee, bool is_optional);
  Arguments ParseArguments(bool may_be_parameters = false);

  // literals.cc
  Expression* ParsePrimary();
  Expression* ParseIdentifierOrAsync();
  Identifier* ReferenceIdentifier(const Atom* name, Position position);
  Expression* ParseParenthesized();
  Expression* ParseSimpleLiteral();
  Expression* ParseRegExp();
  TemplateLiteral* ParseTemplate(bool is_tagged);
  Expression* ParseElement();
  Expression* ParseArrayLiteral();
  Expression* ParseObjectLiteral();
  Property ParseProperty();
  MemberHead ParsePropertyHead(bool is_in_class);
  PropertyKey ParsePropertyKey();
  Function* ParseMethod(const MemberHead& head);

  // patterns.cc
  void CheckSimpleTarget(Expression* target, Range range, const char* message, bool allows_call);
  Expression* ToPattern(Expression* literal);
  Expression* ToNestedTarget(Expression* expression);
  Binding ToBinding(Expression* element);
  Expression* ParseBindingTarget(VariableMode mode);
  Identifier* DeclareBinding(const Atom* name, Position position, VariableMode mode);
  Expression* ParseArrayBinding(VariableMode mode);
  Expression* ParseObjectBinding(VariableMode mode);
  Binding ParseInitializer(Expression* target, In in = In::kIncluded);
  // Notes that the variables of `target` are initialized in all code from here on.
  void MarkInitialized(Expression* target);

  // functions.cc
  bool IsAtAsyncFunction();
  FunctionHeader ParseFunctionKeywords();
  Expression* ParseFunctionExpression();
  FunctionDeclaration* ParseFunctionDeclaration(bool is_default_export = false);
  bool IsAtKnownArrow() const;
  Expression* ParseArrow(In in);
  Function* ParseFunction(const FunctionHeader& header, In in = In::kIncluded);
  FunctionSummary* NewSummary(Arena& arena, const FunctionHeader& header);
  Function* MakeFunction(FunctionSummary* info);
  void SeekKnownFunction(Position position);
  void EnterFunction(const FunctionSummary& info);
  void ParseParametersAndBody(Function* function, In in);
  void ParseParameters(Function* function);
  void FinishParameters(Function* function);
  void CheckParameters(const Function& function) const;
  void ParseFunctionBody(Function* function, In in);
  std::span<Statement*> ParseDirectivesAndStatements(FunctionSummary& info, Token end);
  bool IsCalledAtOnce();

  // classes.cc
  Class* ParseClass(bool requires_name);
  Statement* ParseClassDeclaration();
  Statement* MakeInitialization(Variable* variable, Expression* value);
  void ParseClassMember(ClassState& state);
  void ParseConstructor(ClassState& state, MemberHead& head);
  void DeclarePrivateMember(ClassState& state, ClassMember& member, const Lexeme& name);
  void ParseField(ClassState& state, ClassMember& member, Position start);
  void ParseStaticBlock(ClassState& state);
  void ResumeInitializer(ClassState& state, bool is_static);
  void FinishInitializer(ClassState& state, bool is_static);
  Function* MakeDefaultConstructor(const Class& definition);

  // statements.cc
  Statement* ParseStatementListItem();
  Statement* ParseStatement(bool allows_labeled_function = false);
  bool IsAtLetDeclaration();
  Block* ParseBlock(ScopeKind kind = ScopeKind::kBlock, bool excludes_outer_names = false);
  VariableDeclaration* ParseDeclarations(In in);
  VariableDeclaration* ParseVariableStatement();
  void CheckInitializers(const VariableDeclaration& declaration) const;
  Statement* ParseExpressionStatement(bool allows_labeled_function);
  Statement* ParseLabeled(const Atom* label, Position start, bool allows_function);
  Statement* ParsePlainFunctionDeclaration();
  Expression* ParseCondition();
  Statement* ParseIf();
  Statement* ParseIfBranch();
  Statement* ParseSwitch();
  Statement* ParseJump();
  Statement* ParseReturn();
  Statement* ParseThrow();
  Statement* ParseTry();
  Statement* ParseWith();

  // loops.cc
  Statement* ParseLoopBody(const Statement* loop);
  Statement* ParseWhile();
  Statement* ParseDoWhile();
  Statement* ParseFor();
  bool IsAtInOrOf() const;
  Statement* ParseForWithDeclaration(Position start, bool is_await);
  Statement* ParseForWithExpression(Position start, bool is_await);
  For* ParseRestOfFor(Position start, Statement* initializer, bool is_await);
  ForEach* ParseSubject(Position start, Expression* target, bool is_await);

  // modules.cc
  std::span<Statement*> ParseModuleBody(ModuleInterface& module);
  Statement* ParseModuleItem(ModuleState& state);
  void ParseImport(ModuleState& state);
  void ParseImportList(ModuleState& state);
  void DeclareImport(ModuleState& state, const Atom* import_name);
  Statement* ParseExport(ModuleState& state);
  Statement* ParseDefaultExport(ModuleState& state);
  void ParseExportList(ModuleState& state);
  void ParseStarExport(ModuleState& state);
  const Atom* ParseExportName();
  uint32_t ParseModuleRequest(ModuleState& state);
  void ParseImportAttributes();

  const Text source_;
  const uintptr_t stack_limit_;
  ScriptSummary& script_;
  Arena& arena_;
  Lexer lexer_;
  ScopeAnalyzer scopes_;

  Context context_;
  CoverError cover_error_;
  // Of the parameter list that is being parsed or has just been.
  std::optional<Range> duplicate_parameter_;
  // Where the ')' after the Function constructor's parameters must be.
  std::optional<Position> required_parameters_end_;

  // Arrow functions with functions among their parameters. Recognizing these at their start keeps
  // nested ones from being parsed an exponential number of times.
  absl::flat_hash_set<Position> known_arrows_;
  // In a second parse, the index in `script_.functions` of the next function in the source.
  std::optional<size_t> next_known_function_;
};

// Calls `visit` with the Identifier of each name that a binding pattern declares.
template <typename Visitor>
void ForEachBoundName(Expression* target, const Visitor& visit) {
  if (target == nullptr) return;
  if (auto* array = target->TryAs<ArrayPattern>()) {
    for (const Binding& element : array->elements) ForEachBoundName(element.target, visit);
    ForEachBoundName(array->rest, visit);
  } else if (auto* object = target->TryAs<ObjectPattern>()) {
    for (const PatternProperty& property : object->properties) {
      ForEachBoundName(property.binding.target, visit);
    }
    ForEachBoundName(object->rest, visit);
  } else {
    visit(*target->As<Identifier>());
  }
}

// An array or object literal that could be converted to a pattern.
inline bool MayBePattern(const Expression* expression) {
  return (expression->Is<ArrayLiteral>() || expression->Is<ObjectLiteral>()) &&
         !expression->is_parenthesized;
}

}  // namespace tickvm::parser
