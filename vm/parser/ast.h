// The syntax tree. It has passed every early error and its identifiers are resolved.
//
// Invariants:
//  - Nodes live in their SyntaxTree's arena and have no destructors. Text may point into the
//  source.
//  - A pointer is never null unless its comment says "optional". An optional Scope is null when
//    it declares nothing.
//  - The parser builds three kinds of chain in a loop, so they may be of any length and must be
//    walked in a loop too: Binary::left, If::otherwise and Conditional::otherwise. Any other
//    walk may recurse, provided it checks the stack.
#pragma once

#include <cassert>
#include <cstdint>
#include <span>

#include "vm/parser/function_summary.h"
#include "vm/parser/scope.h"
#include "vm/parser/text.h"
#include "vm/parser/token.h"

namespace tickvm::parser {

// clang-format off
#define TICKVM_EXPRESSION_LIST(V)                                                                 \
  V(KeywordLiteral) V(NumberLiteral) V(BigIntLiteral) V(StringLiteral) V(RegExpLiteral)           \
  V(TemplateLiteral) V(TemplateObject) V(ArrayLiteral) V(ObjectLiteral) V(Function) V(Class)      \
  V(Identifier) V(Member) V(Index) V(PrivateMember) V(SuperMember) V(OptionalChain) V(Call)       \
  V(New) V(SuperCall) V(ImportCall) V(ImportMeta) V(Unary) V(Update) V(Binary) V(PrivateIn)       \
  V(Conditional) V(Assignment) V(Sequence) V(Yield) V(Await)

// These stand only in the places that name them.
#define TICKVM_FRAGMENT_LIST(V) V(Spread) V(ArrayPattern) V(ObjectPattern)

#define TICKVM_STATEMENT_LIST(V)                                                                  \
  V(Empty) V(ExpressionStatement) V(Block) V(VariableDeclaration) V(FunctionDeclaration) V(If)    \
  V(While) V(DoWhile) V(For) V(ForEach) V(Switch) V(Labeled) V(Break) V(Continue) V(Return)       \
  V(Throw) V(Try) V(With) V(FieldDefinition)

enum class NodeKind : uint8_t {
#define TICKVM_NODE_KIND(name) k##name,
  TICKVM_EXPRESSION_LIST(TICKVM_NODE_KIND)
  TICKVM_FRAGMENT_LIST(TICKVM_NODE_KIND)
  TICKVM_STATEMENT_LIST(TICKVM_NODE_KIND)
#undef TICKVM_NODE_KIND
};
// clang-format on

struct Node {
  template <typename T>
  bool Is() const {
    return kind == T::kKind;
  }
  template <typename T>
  T* As() {
    assert(Is<T>());
    return static_cast<T*>(this);
  }
  template <typename T>
  const T* As() const {
    assert(Is<T>());
    return static_cast<const T*>(this);
  }
  // Null if the node is of another kind.
  template <typename T>
  T* TryAs() {
    return Is<T>() ? static_cast<T*>(this) : nullptr;
  }
  template <typename T>
  const T* TryAs() const {
    return Is<T>() ? static_cast<const T*>(this) : nullptr;
  }

  NodeKind kind;
  bool is_parenthesized = false;
  // Where a stack trace or a profile points, as in V8: an operator, the name after a dot, a
  // callee's name (else the call's parenthesis), and otherwise the node's start.
  Position position = 0;
};

struct Expression : Node {};
struct Statement : Node {};

template <NodeKind Kind, typename Base>
struct NodeOf : Base {
  static constexpr NodeKind kKind = Kind;
};

// A variable's use or declaration. `this` and `new.target` are Identifiers of kHidden variables.
struct Identifier : NodeOf<NodeKind::kIdentifier, Expression> {
  const Atom* name;
  Variable* variable;
  // The variable may still hold the hole. True for every import and for `this` in a derived
  // constructor. Never set for a kGlobal, whose accesses check for themselves.
  bool needs_hole_check;
  // First search each `dynamic_object`, from the current scope out to and including the
  // variable's own. Only if none has the name does `variable` apply.
  bool is_dynamic;
  bool is_target;  // It is assigned to here.
};

// ---------------------------------------------------------------------------------------------
// Literals

struct KeywordLiteral : NodeOf<NodeKind::kKeywordLiteral, Expression> {
  Token value;  // kNull, kTrue or kFalse. `undefined` is an ordinary global Identifier.
};

struct NumberLiteral : NodeOf<NodeKind::kNumberLiteral, Expression> {
  double value;
};

struct BigIntLiteral : NodeOf<NodeKind::kBigIntLiteral, Expression> {
  Text digits;  // Latin-1, as BigInt() accepts it: with any radix prefix, without '_' and 'n'.
};

struct StringLiteral : NodeOf<NodeKind::kStringLiteral, Expression> {
  Text value;
};

struct RegExpLiteral : NodeOf<NodeKind::kRegExpLiteral, Expression> {
  Text pattern;
  Text flags;
};

struct TemplateString {
  Text cooked;
  Text raw;
  bool has_cooked;  // False, in a tagged template only, for an invalid escape.
};

struct TemplateLiteral : NodeOf<NodeKind::kTemplateLiteral, Expression> {
  std::span<TemplateString> strings;  // One more than the substitutions.
  std::span<Expression*> substitutions;
};

// A tagged template is a Call whose first argument is one of these.
struct TemplateObject : NodeOf<NodeKind::kTemplateObject, Expression> {
  std::span<TemplateString> strings;
};

// In an array literal or among arguments.
struct Spread : NodeOf<NodeKind::kSpread, Expression> {
  Expression* operand;
  bool has_trailing_comma;
};

struct ArrayLiteral : NodeOf<NodeKind::kArrayLiteral, Expression> {
  std::span<Expression*> elements;  // Null for an elision.
};

// Exactly one of the three is set.
struct PropertyKey {
  // An identifier, a string or a number in its canonical spelling. May be an array index.
  const Atom* name = nullptr;
  Expression* computed = nullptr;
  Identifier* private_name = nullptr;  // In a class only.
};

enum class PropertyKind : uint8_t {
  kValue,  // In a class: a field.
  kMethod,
  kGetter,
  kSetter,
  kSpread,     // `...value`; has no key.
  kPrototype,  // `__proto__: value`.
};

struct Property {
  PropertyKind kind;
  PropertyKey key;
  Expression* value;  // A Function for a method or an accessor.
};

struct ObjectLiteral : NodeOf<NodeKind::kObjectLiteral, Expression> {
  std::span<Property> properties;
  bool ends_in_comma;
};

// ---------------------------------------------------------------------------------------------
// Patterns. A target is an Identifier, an ArrayPattern or an ObjectPattern; in an assignment it
// may also be a Member, Index, PrivateMember or SuperMember. Whether a pattern initializes or
// assigns follows from where it stands.

struct Binding {
  Expression* target = nullptr;
  Expression* initializer = nullptr;  // Optional.
};

struct ArrayPattern : NodeOf<NodeKind::kArrayPattern, Expression> {
  std::span<Binding> elements;  // An elision has no target.
  Expression* rest;             // Optional.
};

struct PatternProperty {
  PropertyKey key;
  Binding binding;
};

struct ObjectPattern : NodeOf<NodeKind::kObjectPattern, Expression> {
  std::span<PatternProperty> properties;
  Expression* rest;  // Optional.
};

// ---------------------------------------------------------------------------------------------
// Functions and classes

// A function of any kind, or top-level code. The parser has already given anonymous functions and
// classes their names, unless the name is a computed key (FunctionSummary::has_computed_name).
struct Function : NodeOf<NodeKind::kFunction, Expression> {
  // Without a tree, only `info`, `outer_scope` and `home_object` are set: keep
  // SyntaxTree::Defer(function) and compile it on its first call. With one, compile it now.
  bool has_tree() const { return scope != nullptr; }

  FunctionSummary* info;
  Scope* outer_scope;  // Optional: null for the global scope.
  // Optional. A method that uses `super.x` closes over a context of its own that holds only this
  // variable: enter `home_object->scope`, store the home object, create the closure, and leave.
  Variable* home_object;

  Scope* scope;
  // Optional. Present if the parameter list is not simple; entered once the parameters are bound.
  // A kVar in it starts with the value of the variable of that name in `scope`, if there is one
  // other than `own_name`.
  Scope* body_scope;
  // A simple parameter is an Identifier whose variable is either the argument itself (kParameter)
  // or a context slot to copy it to. Of two with one name, the last wins.
  std::span<Binding> parameters;
  Expression* rest_parameter;  // Optional.
  std::span<Statement*> body;  // An arrow function's expression body is a Return.
  uint32_t register_count;

  // Variables of `scope` for the prologue to set, each present only if used. An arrow function or
  // direct eval has none: it captures those of the code around it. A script's or module's `this`
  // is here too.
  Variable* this_variable;  // Starts as the hole in a derived constructor, which always has it.
  Variable* new_target;
  Variable* active_function;
  // `instance_initializer` again, or undefined, under a name that no class in the body can hide.
  Variable* initializer_copy;
  Variable* own_name;   // The closure again, as a function expression's name.
  Variable* arguments;  // Mapped if sloppy with simple parameters, which are then in the context.
  // In a class constructor: see Class::instance_initializer_variable.
  Identifier* instance_initializer;
};

struct ClassMember {
  PropertyKind kind;
  bool is_static;
  PropertyKey key;
  Function* function;  // Null for a field.
  // For a field with a computed key: where to keep the key, as a property key, until its
  // FieldDefinition runs.
  Variable* saved_key;
  // For a private method or accessor: where to keep its closure. See PrivateName.
  Variable* saved_function;
};

// Evaluation: enter `scope`; evaluate `heritage`; enter `body_scope` and store a new key in each
// of its private fields and in the brands; create the constructor and
// `members`; store `instance_initializer`; initialize `binding`; call `static_initializer`.
struct Class : NodeOf<NodeKind::kClass, Expression> {
  Scope* scope;
  Variable* binding;     // Optional: the class's name as seen inside it.
  Expression* heritage;  // Optional.
  Scope* body_scope;
  Function* constructor;  // Carries the class's name.
  std::span<ClassMember> members;

  // Optional: methods of kind kClassInitializer, which always have a tree. Their bodies are
  // FieldDefinitions and, in the static one, a Block for each static block.
  Function* instance_initializer;
  Function* static_initializer;
  // Holds the closure of `instance_initializer`, for the constructor to call on a new instance.
  // Its mode is kAbsent if the class has none.
  Variable* instance_initializer_variable;

  // Optional: private keys that mark an object as having the class's private methods and
  // accessors. The matching initializer's first statement is a FieldDefinition that adds it.
  Variable* instance_brand;
  Variable* static_brand;

  Position start;  // [start, end) is what the constructor's `toString` returns.
  Position end;
};

// Defines a field on `this`.
struct FieldDefinition : NodeOf<NodeKind::kFieldDefinition, Statement> {
  PropertyKey key;    // `computed` is an Identifier of the ClassMember::saved_key.
  Expression* value;  // Optional.
};

// A use of `#name`. The mode of `name->variable` says what it is. A field is a property under
// that variable's key. For a method or an accessor the object must have the key `brand` instead.
struct PrivateName {
  Identifier* name;
  // Set as the mode requires, in the same scope as the name.
  Variable* brand;
  Variable* method_or_getter;
  Variable* setter;
};

// ---------------------------------------------------------------------------------------------
// Operations

// `object.name`
struct Member : NodeOf<NodeKind::kMember, Expression> {
  Expression* object;
  const Atom* name;
  bool is_optional;  // `?.`: if the object is nullish, the nearest OptionalChain is undefined.
};

// `object[key]`
struct Index : NodeOf<NodeKind::kIndex, Expression> {
  Expression* object;
  Expression* key;
  bool is_optional;
};

// `object.#name`
struct PrivateMember : NodeOf<NodeKind::kPrivateMember, Expression> {
  Expression* object;
  PrivateName* name;
  bool is_optional;
};

// `#name in object`
struct PrivateIn : NodeOf<NodeKind::kPrivateIn, Expression> {
  PrivateName* name;
  Expression* object;
};

// `super.name`, whose key is a StringLiteral, or `super[key]`
struct SuperMember : NodeOf<NodeKind::kSuperMember, Expression> {
  Expression* key;
  Identifier* receiver;
  Identifier* home_object;
};

// Encloses a whole chain of members and calls that has a `?.` in it.
struct OptionalChain : NodeOf<NodeKind::kOptionalChain, Expression> {
  Expression* chain;
};

struct Arguments {
  std::span<Expression*> values;
  bool has_spread = false;
};

struct Call : NodeOf<NodeKind::kCall, Expression> {
  Expression* callee;
  Arguments arguments;
  bool is_optional;
  // `eval(...)`: a direct eval if the callee turns out to be the built-in. Keep
  // SyntaxTree::Describe(the current scope) for it.
  bool is_possibly_eval;
};

struct New : NodeOf<NodeKind::kNew, Expression> {
  Expression* callee;
  Arguments arguments;
};

struct SuperCall : NodeOf<NodeKind::kSuperCall, Expression> {
  Arguments arguments;
  Identifier* active_function;
  Identifier* new_target;
  Identifier* receiver;  // To initialize; an error unless it holds the hole.
  Identifier* initializer_copy;
};

struct ImportCall : NodeOf<NodeKind::kImportCall, Expression> {
  Expression* specifier;
  Expression* options;  // Optional.
};

struct ImportMeta : NodeOf<NodeKind::kImportMeta, Expression> {};

struct Unary : NodeOf<NodeKind::kUnary, Expression> {
  Token op;  // kNot, kBitNot, kAdd, kSub, kTypeof, kVoid or kDelete.
  Expression* operand;
};

// In sloppy code the target of an Update, an Assignment or a ForEach may be a Call: it is
// evaluated and then a ReferenceError is thrown.
struct Update : NodeOf<NodeKind::kUpdate, Expression> {
  Token op;  // kIncrement or kDecrement.
  bool is_prefix;
  Expression* target;
};

// Arithmetic, a comparison (with `in` and `instanceof`), `&&`, `||` or `??`.
struct Binary : NodeOf<NodeKind::kBinary, Expression> {
  Token op;
  Expression* left;
  Expression* right;
};

struct Conditional : NodeOf<NodeKind::kConditional, Expression> {
  Expression* condition;
  Expression* then;
  Expression* otherwise;
};

struct Assignment : NodeOf<NodeKind::kAssignment, Expression> {
  Token op;  // kAssign, or a compound assignment: see OperatorOf.
  Expression* target;
  Expression* value;
};

struct Sequence : NodeOf<NodeKind::kSequence, Expression> {
  std::span<Expression*> expressions;
};

struct Yield : NodeOf<NodeKind::kYield, Expression> {
  Expression* operand;  // Optional.
  bool is_delegating;
};

struct Await : NodeOf<NodeKind::kAwait, Expression> {
  Expression* operand;
};

// ---------------------------------------------------------------------------------------------
// Statements

// Also `debugger`, and an import or export that has no code.
struct Empty : NodeOf<NodeKind::kEmpty, Statement> {};

struct ExpressionStatement : NodeOf<NodeKind::kExpressionStatement, Statement> {
  Expression* expression;
};

struct Block : NodeOf<NodeKind::kBlock, Statement> {
  Scope* scope;  // Optional.
  std::span<Statement*> body;
};

// A kVar's initializer is an assignment; a kLet's or kConst's is an initialization. A class
// declaration and `export default value` are kLet declarations too.
struct VariableDeclaration : NodeOf<NodeKind::kVariableDeclaration, Statement> {
  VariableMode mode;
  std::span<Binding> bindings;
};

// The closure is created and stored in `variable` on entry to the scope: see Scope::functions.
struct FunctionDeclaration : NodeOf<NodeKind::kFunctionDeclaration, Statement> {
  Function* function;
  Variable* variable;
  Variable* alias;  // Optional: reaching this statement copies `variable` to it (Annex B.3.3).
};

struct If : NodeOf<NodeKind::kIf, Statement> {
  Expression* condition;
  Statement* then;
  Statement* otherwise;  // Optional.
};

struct While : NodeOf<NodeKind::kWhile, Statement> {
  Expression* condition;
  Statement* body;
};

struct DoWhile : NodeOf<NodeKind::kDoWhile, Statement> {
  Statement* body;
  Expression* condition;
};

struct For : NodeOf<NodeKind::kFor, Statement> {
  Scope* scope;            // Optional. Its context is copied for each iteration.
  Statement* initializer;  // Optional.
  Expression* condition;   // Optional.
  Expression* update;      // Optional.
  Statement* body;
};

enum class ForEachKind : uint8_t { kIn, kOf, kAwaitOf };

struct ForEach : NodeOf<NodeKind::kForEach, Statement> {
  ForEachKind iteration;
  // Present for let and const, and then `target` is initialized rather than assigned. Entered
  // once around `subject`, then afresh for each iteration.
  Scope* scope;
  Statement* initializer;  // Optional: the `var x = 1` of `for (var x = 1 in y)`, run first.
  Expression* target;
  Expression* subject;
  Statement* body;
};

struct SwitchCase {
  Expression* test;  // Null for `default`.
  std::span<Statement*> body;
};

struct Switch : NodeOf<NodeKind::kSwitch, Statement> {
  Expression* discriminant;
  Scope* scope;  // Optional.
  std::span<SwitchCase> cases;
};

struct Labeled : NodeOf<NodeKind::kLabeled, Statement> {
  Statement* body;
};

struct Break : NodeOf<NodeKind::kBreak, Statement> {
  const Statement* target;  // An enclosing loop, Switch or Labeled.
};

struct Continue : NodeOf<NodeKind::kContinue, Statement> {
  const Statement* target;  // An enclosing loop, never its label.
};

struct Return : NodeOf<NodeKind::kReturn, Statement> {
  Expression* value;  // Optional.
};

struct Throw : NodeOf<NodeKind::kThrow, Statement> {
  Expression* value;
};

struct Try : NodeOf<NodeKind::kTry, Statement> {
  Block* block;
  Scope* catch_scope;           // Optional. Encloses the parameter and `catch_block`.
  Expression* catch_parameter;  // Optional: a target to initialize.
  Block* catch_block;           // Optional.
  Block* finally_block;         // Optional.
};

struct With : NodeOf<NodeKind::kWith, Statement> {
  Expression* object;
  Scope* scope;  // Store ToObject(object) in its `dynamic_object`.
  Statement* body;
};

// ---------------------------------------------------------------------------------------------
// Modules

struct ModuleImport {
  uint32_t request;  // An index into ModuleInterface::requests.
  // Null for `import * as x`, whose variable is a kContext constant rather than a kImport.
  const Atom* import_name;
  Variable* variable;
  Position position;
};

struct LocalExport {
  const Atom* export_name;
  Variable* variable;  // Always kContext, in the module's scope.
};

// `export {a as b} from`, and the export of a name that was imported.
struct IndirectExport {
  const Atom* export_name;
  uint32_t request;
  const Atom* import_name;  // Null for `export * as name from`.
  Position position;
};

struct ModuleInterface {
  std::span<const Atom*> requests;  // The distinct specifiers, in source order.
  std::span<ModuleImport> imports;
  std::span<LocalExport> local_exports;
  std::span<IndirectExport> indirect_exports;
  std::span<uint32_t> star_exports;  // Requests.
};

}  // namespace tickvm::parser
