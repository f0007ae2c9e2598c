// Turns one function's syntax tree into bytecode, in one pass. Each section of the class is
// defined in the file that it names.
//
// A frame's registers, in order: the parameters; a coroutine's CoroutineRegisters; the local
// variables; the closure's context and `this`; then temporaries, which are taken and given back
// like a stack. Each scope with a context keeps it in a temporary, so leaving one takes no code.
//
// Invariants:
//  - An expression may use a temporary destination as scratch. It writes a variable only once it
//    has read all else and can no longer throw.
//  - Nothing collects while a function is compiled.
#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "vm/compiler/bytecode_builder.h"
#include "vm/compiler/unit.h"
#include "vm/runtime/coroutine_frame.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {

class FunctionCompiler {
 public:
  // Makes `info` runnable. A RangeError if the tree is nested too deeply for the stack.
  static Result<void> Compile(Unit& unit, ast::Function& function, SharedFunction* info);

 private:
  using enum Opcode;
  using Expressions = std::span<ast::Expression* const>;
  using Registers = absl::InlinedVector<Register, 8>;
  // An argument of a runtime function.
  using Input = std::variant<Register, Value>;

  // Thrown to give up, with a JavaScript exception pending. It never leaves Compile().
  struct Abort {};

  // Gives back the temporaries that were taken during its life.
  class Temporaries {
   public:
    explicit Temporaries(FunctionCompiler& compiler)
        : next_(compiler.next_register_), first_(next_) {}
    Temporaries(const Temporaries&) = delete;
    ~Temporaries() { next_ = first_; }

   private:
    uint32_t& next_;
    const uint32_t first_;
  };

  // Makes a scope, which may be null, the current one and creates its context.
  class OpenScope {
   public:
    OpenScope(FunctionCompiler& compiler, const ast::Scope* scope);
    OpenScope(const OpenScope&) = delete;
    ~OpenScope();

   private:
    FunctionCompiler& compiler_;
    const Temporaries temporaries_;
    const ast::Scope* const outer_;
    const size_t context_count_;
  };

  struct ContextPath {
    Register base;
    int32_t depth;
  };

  // Something to read or assign, with its operands evaluated.
  struct Reference {
    ast::Expression* target;
    // For a dynamic identifier: the object that has the name, or undefined.
    Register object{};
    Register key{};
    // What a call of it passes as `this`.
    std::optional<Register> receiver{};
  };
  enum class ReferenceUse : uint8_t { kReadOrWrite, kReadThenWrite };
  enum class BindMode : bool { kAssign, kInitialize };

  // A `break`, `continue` or `return`.
  struct Exit {
    bool operator==(const Exit&) const = default;

    ast::NodeKind kind;
    const ast::Statement* target = nullptr;
  };

  // Code around the current statement that exits lead to, or must pass through.
  struct Control {
    Control(FunctionCompiler& compiler, Exit exit, Label label);
    // Takes every exit, to run some cleanup first. A returned value is left in `result`.
    Control(FunctionCompiler& compiler, Register result);
    Control(const Control&) = delete;
    ~Control() { End(); }
    void End() { innermost = outer; }

    Control*& innermost;
    Control* const outer;
    std::optional<Register> result;
    absl::InlinedVector<std::pair<Exit, Label>, 1> exits;
  };

  struct Iterator {
    Register object;
    Register next;
    bool is_async;
    // Holds the hole while the iterator must not be closed. If absent, it always must.
    std::optional<Register> last_value{};
    // Whether `next` may be a number. Then there is no iterator: `object` is the array itself, and
    // the number is the index of its next element. See RenewArrayIterationGuard().
    bool may_use_index = false;
    // If there are any, not even the array exists then, and these are its elements.
    Registers listed{};
  };

  FunctionCompiler(Unit& unit, ast::Function& function);

  // function_compiler.cc: the frame, and how a function begins and ends.
  void CompileFunction();
  void CompileParametersAndBody();
  void CompileDerivedConstructor();
  bool IsWatchedTopLevel() const;
  void CompileWatchedTopLevel();
  void NoteTopLevelVariables();
  void InitializeImplicitVariables();
  void CreateArgumentsObject(Register to);
  void BindParameters();
  void CreateRestArray(Register to);
  void InitializeBodyScope();
  void EmitEntry(Label start);
  void CheckNesting();
  template <typename T>
  static T OrAbort(Result<T> result) {
    if (!result.ok()) throw Abort{};
    return std::move(result).value();
  }

  // emission.cc: registers, constants and runtime calls.
  template <typename... Operands>
  void Emit(Opcode opcode, const Operands&... operands) {
    builder_.Emit(opcode, {Operand(operands)...});
  }
  static std::span<const Register> List(const Registers& registers) { return registers; }
  void At(const ast::Node* node) { builder_.SetPosition(node->position); }
  Label NewLabel() { return builder_.NewLabel(); }
  void Bind(Label label) { builder_.Bind(label); }
  Label Here();
  Register NewTemporary();
  bool IsTemporary(Register reg) const { return static_cast<uint32_t>(reg) >= first_temporary_; }
  // Where to build a value that is bound for `to`.
  Register Scratch(Register to) { return IsTemporary(to) ? to : NewTemporary(); }
  void Move(Register to, Register from);
  void Load(Register to, Value constant);
  Register Constant(Value constant);
  String* StringOf(ast::Text text) { return Intern(vm_, ViewOf(text)); }
  PropertyKey KeyOf(const ast::Atom* name) { return KeyFromString(vm_, ViewOf(name->text)); }
  void GetNamed(Register to, Register object, PropertyKey key);
  void CallRuntime(Register to, NativeFunction function, std::initializer_list<Input> inputs,
                   const Registers& more = {});
  void CallRuntime(NativeFunction function, std::initializer_list<Input> inputs);
  void EmitThrow(ErrorType type, std::string_view message);
  // Begins the handler of the code from `start` to `end`.
  void BeginHandler(Label start, Label end, Register exception);

  // variables.cc
  void InitializeScope(const ast::Scope* scope);
  void ResetVariables(const ast::Scope& scope);
  void DeclareGlobals(const ast::Scope& scope);
  void CreateDeclaredFunctions(const ast::Scope& scope);
  void CopyContext(const ast::Scope& scope);
  Register CurrentContext();
  ContextPath PathTo(const ast::Scope* scope);
  std::optional<Register> RegisterOf(const ast::Variable& variable) const;
  // Neither checks for the hole.
  void LoadVariable(Register to, const ast::Variable& variable);
  Register ReadVariable(const ast::Variable& variable);
  void InitializeVariable(const ast::Variable& variable, Register value);
  void InitializeVariable(const ast::Variable& variable, absl::FunctionRef<void(Register)> emit);
  // These take no notice of `is_dynamic`.
  void CheckInitialized(Register value, const ast::Identifier& identifier);
  void CheckSuperCalled(Register receiver);
  void LoadIdentifier(Register to, const ast::Identifier& identifier,
                      AccessMode mode = AccessMode::kLoad);
  void AssignIdentifier(const ast::Identifier& identifier, Register value);
  // The register to which assigning or initializing `target` is a plain write.
  std::optional<Register> WritableRegister(const ast::Expression* target, BindMode mode) const;
  void FindDynamicHolder(Reference& reference);
  void LoadDynamic(Register to, const Reference& reference, AccessMode mode);

  // expressions.cc
  // The result may be a variable's own register. `spare` is used if it is a temporary.
  Register Evaluate(ast::Expression* expression, std::optional<Register> spare = {});
  // The same, in a register that evaluating `later` leaves alone.
  Register EvaluateBefore(ast::Expression* expression, Expressions later,
                          std::optional<Register> spare = {});
  Register Preserve(Register value, Expressions later);
  void EvaluateInto(Register to, ast::Expression* expression);
  void EvaluateForEffect(ast::Expression* expression);
  // For a literal, and for the likes of `-1`, `!0`, `void 0` and `undefined`.
  std::optional<Value> ConstantOf(const ast::Expression* expression);
  std::optional<int32_t> Int32Of(const ast::Expression* expression);
  void CompileConditional(ast::Conditional& node,
                          absl::FunctionRef<void(ast::Expression*)> compile);
  void EndChainIfNullish(Register value);
  void CompileChain(Register to, Value if_cut_short, absl::FunctionRef<void()> compile);
#define VM_DECLARE_VISITOR(name) void Visit(Register to, ast::name& node);
  TICKVM_EXPRESSION_LIST(VM_DECLARE_VISITOR)
#undef VM_DECLARE_VISITOR

  // operators.cc
  void ApplyOperator(Register to, ast::Token op, Register left, ast::Expression* right,
                     const ast::Node* site);
  void CompileLogical(Register to, ast::Binary& node);
  void JumpIfShortCircuits(ast::Token op, Register value, Label target);
  Register EvaluateForTypeof(ast::Expression* operand);
  void CompileDelete(Register to, ast::Expression* operand);

  // conditions.cc
  // Jumps if the condition's truth is `sense`, and otherwise goes on.
  void JumpIf(bool sense, ast::Expression* condition, Label target);
  void JumpIfLogical(bool sense, ast::Binary& node, Label target);
  void JumpIfComparison(bool sense, ast::Binary& node, Label target);
  bool TryJumpIfTypeof(bool sense, ast::Expression* left, ast::Expression* right, Label target);
  void JumpIfRelation(bool sense, ast::Token op, Register left, ast::Expression* right,
                      const ast::Node* site, Label target);
  // `jump_if_false` is given the label to jump to.
  void LoadTruth(Register to, absl::FunctionRef<void(Label)> jump_if_false);
  static bool IsRelation(ast::Token op);
  // The operands of `a || b || c`, and so on.
  static absl::InlinedVector<ast::Expression*, 8> OperandsOfRun(ast::Binary& node);

  // references.cc
  // `later` is optional: what is evaluated before the reference is used.
  Reference Prepare(ast::Expression* target, ast::Expression* later = nullptr,
                    ReferenceUse use = ReferenceUse::kReadOrWrite,
                    std::optional<Register> spare = {});
  Register PrepareKey(Register object, ast::Expression* key, ast::Expression* later,
                      ReferenceUse use);
  void Read(Register to, const Reference& reference);
  void Write(const Reference& reference, Register value);
  void ReadPrivate(Register to, const ast::PrivateName& name, Register object);
  void WritePrivate(const ast::PrivateName& name, Register object, Register value);
  AccessMode store_mode() const {
    return is_strict_ ? AccessMode::kStrictStore : AccessMode::kSloppyStore;
  }
  // These give the register that has the expression's value.
  Register CompileAssignment(ast::Assignment& node, std::optional<Register> spare);
  Register CompileUpdate(ast::Update& node, bool wants_old_value, std::optional<Register> spare);

  // calls.cc
  // Gives the receiver.
  Register EvaluateMethod(Register to, ast::Expression* callee);
  // With a spread, the last register is an array of the remaining arguments.
  Registers EvaluateArguments(const ast::Arguments& arguments);
  void EmitCall(Register to, Register callee, std::optional<Register> receiver,
                const Registers& arguments, bool has_spread);
  void EmitConstruct(Register to, Register callee, Register new_target, const Registers& arguments,
                     bool has_spread);
  void CompileEvalCall(Register to, Register callee, std::optional<Register> receiver,
                       const Registers& arguments, bool has_spread);
  void CompileForwardingCall(Register to, Register apply, Register function, ast::Call& node);
  void ReadElidedArgument(Register to, ast::Index& node);
  void CompileDefaultSuperCall();

  // literals.cc
  void CreateArray(Register to, Expressions elements);
  void DefineProperty(Register object, const ast::Property& property);
  Register EvaluateKey(const ast::PropertyKey& key);
  // `value` is optional.
  void DefineValue(Register object, const ast::PropertyKey& key, ast::Expression* value);
  void DefineMethod(Register object, const ast::PropertyKey& key, ast::Function& function,
                    bool is_enumerable);
  // Also gives a function or class the name `key`, if that is known only at run time.
  Register EvaluateNamed(ast::Expression* value, Register key, Register home_object);
  void CreateClosure(Register to, ast::Function& function, std::optional<Register> home_object = {},
                     const ast::Class* definition = nullptr);

  // classes.cc
  void CompileClass(Register to, ast::Class& node, std::optional<Register> name);
  void CreatePrivateNames(const ast::Class& node);
  void DefineMember(const ast::ClassMember& member, Register home_object);
  void InitializeInstance(const ast::Identifier& initializer, Register instance);

  // patterns.cc
  // `fetch` is given a register to leave the value in.
  void BindElement(const ast::Binding& binding, BindMode mode,
                   absl::FunctionRef<void(Register)> fetch);
  void BindValue(ast::Expression* target, BindMode mode, Register value);
  void ApplyDefault(Register value, ast::Expression* initializer);
  void Destructure(ast::ArrayPattern& pattern, BindMode mode, Register value);
  void BindIterated(ast::ArrayPattern& pattern, BindMode mode, Iterator iterator);
  // For the likes of `[a, b] = [b, a]`, where its value is not used.
  bool TryAssignInParallel(ast::Assignment& node);
  void Destructure(ast::ObjectPattern& pattern, BindMode mode, Register value);

  // iterators.cc
  Iterator OpenIterator(Register iterable, bool is_async);
  // For StepIterator(). It may use an index.
  Iterator OpenSteppedIterator(Register iterable);
  // The same for an array of these values.
  Iterator OpenListIterator(const Registers& values);
  // Sets `iterator.object`. At `before_call`, `iterator.next` holds the Symbol.iterator method.
  void CallForIterator(const Iterator& iterator, Register iterable,
                       absl::FunctionRef<void()> before_call);
  void LoadNextMethod(const Iterator& iterator);
  void LoadArrayIterationGuard(Register to);
  // Gives the hole when done.
  void StepIterator(Register to, const Iterator& iterator);
  // Jumps, or sees to it that `iterator.object` is an iterator.
  void PrepareToClose(const Iterator& iterator, Label needless);
  // Closes the iterator if an exception or an exit leaves `body`.
  void GuardIterator(const Iterator& iterator, absl::FunctionRef<void()> body);
  void CloseIterator(const Iterator& iterator);
  void CloseIteratorAndThrow(const Iterator& iterator, Register exception);
  // Jumps to `if_absent` if the iterator has no such method.
  void CallIteratorMethod(Register to, const Iterator& iterator, PropertyKey name,
                          const Registers& arguments, Label if_absent);
  void CheckIteratorResult(Register result);
  void JumpIfDone(bool sense, Register result, Label target);

  // statements.cc and loops.cc
  void Execute(ast::Statement* statement);
  void Execute(std::span<ast::Statement*> statements);
  void ResetCompletion();
  void Leave(Exit exit, Register result = {});
  // Where a `break` or `continue` leads, if the statement is one and needs only a jump.
  std::optional<Label> DirectTargetOf(const ast::Statement* statement) const;
  void CompileTryCatch(ast::Try& node);
  bool TryJumpThroughTable(ast::Switch& node, Register value, std::span<const Label> labels,
                           Label otherwise);
  void CompileLoop(const ast::Statement& loop, ast::Expression* condition, ast::Statement* body,
                   absl::FunctionRef<void()> update);
  void CompileLoopBody(const ast::Statement& loop, ast::Statement* body);
  void CompileIteration(ast::ForEach& loop, Register value);
  void CompileForIn(ast::ForEach& loop, Register subject, Label done);
  void CompileForOf(ast::ForEach& loop, Register subject, Label done);
  Label BeginLoop(const ast::Node& loop);
#define VM_DECLARE_VISITOR(name) void Visit(ast::name& node);
  TICKVM_STATEMENT_LIST(VM_DECLARE_VISITOR)
#undef VM_DECLARE_VISITOR

  // suspension.cc
  bool is_coroutine() const { return info_.is_async || info_.is_generator; }
  Register coroutine(CoroutineRegister which) const {
    return static_cast<Register>(info_.parameter_count + static_cast<uint32_t>(which));
  }
  void CompileAsyncFunction();
  void StartGenerator();
  void Suspend(CoroutineSignal reason, Register result);
  void JumpIfResumedBy(bool sense, CoroutineSignal signal, Label target);
  void EmitAwait(Register to, Register value);
  void CompileDelegation(Register to, ast::Yield& node);
  void EmitReturn(Register value);

  Unit& unit_;
  Isolate& vm_;
  ast::Function& function_;
  const ast::FunctionSummary& info_;
  BytecodeBuilder builder_;

  uint32_t first_local_ = 0;
  uint32_t first_temporary_ = 0;
  uint32_t next_register_ = 0;
  uint32_t register_count_ = 0;
  Register closure_context_{};
  Register receiver_{};
  // The value of a script or eval so far.
  std::optional<Register> completion_;
  // Also inside a class in sloppy code.
  bool is_strict_ = info_.is_strict;
  bool uses_closure_context_ = false;
  // No code from here on can run before `super()` has.
  bool has_called_super_ = false;
  // The function's `arguments`, if no object is made for it.
  const ast::Variable* elided_arguments_ = nullptr;

  const ast::Scope* scope_;
  std::vector<std::pair<const ast::Scope*, Register>> contexts_;
  Control* control_ = nullptr;
  // Where the innermost optional chain goes when cut short.
  Label chain_exit_{};
  std::vector<Label> resume_points_;
};

}  // namespace tickvm::js
