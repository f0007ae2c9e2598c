// Unary and binary operators, evaluated for their value.
#include "vm/compiler/function_compiler.h"
#include "vm/objects/names.h"
#include "vm/runtime/language.h"

namespace tickvm::js {
namespace {

struct ArithmeticOpcodes {
  Opcode with_register;
  Opcode with_int;
};

std::optional<ArithmeticOpcodes> ArithmeticOpcodesOf(ast::Token op) {
  using enum Opcode;
  switch (op) {
    case ast::Token::kAdd:
      return {{kAdd, kAddInt}};
    case ast::Token::kSub:
      return {{kSubtract, kSubtractInt}};
    case ast::Token::kMul:
      return {{kMultiply, kMultiplyInt}};
    case ast::Token::kDiv:
      return {{kDivide, kDivideInt}};
    case ast::Token::kMod:
      return {{kRemainder, kRemainderInt}};
    case ast::Token::kBitAnd:
      return {{kBitAnd, kBitAndInt}};
    case ast::Token::kBitOr:
      return {{kBitOr, kBitOrInt}};
    case ast::Token::kBitXor:
      return {{kBitXor, kBitXorInt}};
    case ast::Token::kShl:
      return {{kShiftLeft, kShiftLeftInt}};
    case ast::Token::kSar:
      return {{kShiftRight, kShiftRightInt}};
    case ast::Token::kShr:
      return {{kShiftRightUnsigned, kShiftRightUnsignedInt}};
    default:
      return std::nullopt;
  }
}

bool IsCommutative(ast::Token op) {
  return op == ast::Token::kMul || (op >= ast::Token::kBitOr && op <= ast::Token::kBitAnd);
}

}  // namespace

void FunctionCompiler::Visit(Register to, ast::Binary& node) {
  if (ast::IsLogical(node.op)) return CompileLogical(to, node);
  const auto* const inner = node.left->TryAs<ast::Binary>();
  if (IsRelation(node.op) && (inner == nullptr || !IsRelation(inner->op))) {
    return LoadTruth(to, [&](Label if_false) { JumpIfComparison(false, node, if_false); });
  }

  // `a + b + c + ...` may be too long to recurse over.
  absl::InlinedVector<ast::Binary*, 8> chain = {&node};
  while (auto* const left = chain.back()->left->TryAs<ast::Binary>()) {
    if (ast::IsLogical(left->op) || ConstantOf(left)) break;
    chain.push_back(left);
  }
  ast::Binary& first = *chain.back();
  if (IsCommutative(first.op) && Int32Of(first.left)) std::swap(first.left, first.right);
  Register left = EvaluateBefore(first.left, {&first.right, 1}, to);
  const Register partial = chain.size() == 1 ? to : IsTemporary(left) ? left : Scratch(to);
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    ApplyOperator(*link == &node ? to : partial, (*link)->op, left, (*link)->right, *link);
    left = partial;
  }
}

void FunctionCompiler::ApplyOperator(Register to, ast::Token op, Register left,
                                     ast::Expression* right, const ast::Node* site) {
  if (IsRelation(op)) {
    return LoadTruth(
        to, [&](Label if_false) { JumpIfRelation(false, op, left, right, site, if_false); });
  }
  const std::optional<ArithmeticOpcodes> opcodes = ArithmeticOpcodesOf(op);
  if (const std::optional<int32_t> constant = opcodes ? Int32Of(right) : std::nullopt) {
    At(site);
    return Emit(opcodes->with_int, to, left, *constant);
  }
  const Temporaries temporaries(*this);
  if (op == ast::Token::kExp && Int32Of(right) == 2) {
    const Label no_number = NewLabel();
    const Label done = NewLabel();
    At(site);
    Emit(kJumpIfNotType, left, TypeTest::kNumber, no_number);
    Emit(kMultiply, to, left, left);
    Emit(kJump, done);
    Bind(no_number);
    CallRuntime(to, runtime::Power, {left, Value::Int32(2)});
    return Bind(done);
  }
  const Register operand = to == left ? Evaluate(right) : Evaluate(right, to);
  At(site);
  if (opcodes) return Emit(opcodes->with_register, to, left, operand);
  if (op == ast::Token::kInstanceof) {
    return Emit(kInstanceOf, to, left, operand,
                CachedAccess{Name<"@@hasInstance">(vm_), AccessMode::kInstanceOf});
  }
  CallRuntime(to, op == ast::Token::kIn ? runtime::HasKey : runtime::Power, {left, operand});
}

void FunctionCompiler::JumpIfShortCircuits(ast::Token op, Register value, Label target) {
  const Opcode jump = op == ast::Token::kAnd  ? kJumpIfFalse
                      : op == ast::Token::kOr ? kJumpIfTrue
                                              : kJumpIfNotNullish;
  Emit(jump, value, target);
}

void FunctionCompiler::CompileLogical(Register to, ast::Binary& node) {
  const Register value = Scratch(to);
  const Label done = NewLabel();
  // A comparison that ends the evaluation has a known value, which need not be made to be tested.
  const Label decided = NewLabel();
  bool has_comparison = false;
  for (ast::Expression* const operand : OperandsOfRun(node)) {
    const auto* const binary = operand->TryAs<ast::Binary>();
    if (operand == node.right) {
      EvaluateInto(value, operand);
    } else if (node.op != ast::Token::kNullish && binary && ast::IsComparison(binary->op)) {
      JumpIf(node.op == ast::Token::kOr, operand, decided);
      has_comparison = true;
    } else {
      EvaluateInto(value, operand);
      JumpIfShortCircuits(node.op, value, done);
    }
  }
  if (has_comparison) {
    Emit(kJump, done);
    Bind(decided);
    Load(value, Value::Boolean(node.op == ast::Token::kOr));
  }
  Bind(done);
  Move(to, value);
}

void FunctionCompiler::Visit(Register to, ast::PrivateIn& node) {
  const ast::Variable& name = *node.name->name->variable;
  const Register object = Evaluate(node.object, to);
  const Register key =
      ReadVariable(name.mode == ast::VariableMode::kPrivateField ? name : *node.name->brand);
  At(&node);
  CallRuntime(to, runtime::HasKey, {key, object});
}

void FunctionCompiler::Visit(Register to, ast::Unary& node) {
  switch (node.op) {
    case ast::Token::kNot:
      return LoadTruth(to, [&](Label if_false) { JumpIf(true, node.operand, if_false); });
    case ast::Token::kTypeof:
      return CallRuntime(to, runtime::TypeName, {EvaluateForTypeof(node.operand)});
    case ast::Token::kVoid:
      EvaluateForEffect(node.operand);
      return Load(to, Value::Undefined());
    case ast::Token::kDelete:
      return CompileDelete(to, node.operand);
    default:
      const Register operand = Evaluate(node.operand, to);
      At(&node);
      Emit(node.op == ast::Token::kSub   ? kNegate
           : node.op == ast::Token::kAdd ? kToNumber
                                         : kBitNot,
           to, operand);
  }
}

Register FunctionCompiler::EvaluateForTypeof(ast::Expression* operand) {
  const auto* const identifier = operand->TryAs<ast::Identifier>();
  if (identifier == nullptr || identifier->variable->location != ast::Location::kGlobal) {
    return Evaluate(operand);
  }
  const Register value = NewTemporary();
  if (identifier->is_dynamic) {
    LoadDynamic(value, Prepare(operand), AccessMode::kLoadOrUndefined);
  } else {
    LoadIdentifier(value, *identifier, AccessMode::kLoadOrUndefined);
  }
  return value;
}

void FunctionCompiler::CompileDelete(Register to, ast::Expression* operand) {
  if (const auto* const chain = operand->TryAs<ast::OptionalChain>()) {
    return CompileChain(to, Value::Boolean(true), [&] { CompileDelete(to, chain->chain); });
  }
  const auto* const identifier = operand->TryAs<ast::Identifier>();
  if (identifier != nullptr && identifier->variable->mode != ast::VariableMode::kHidden) {
    const Register holder = Prepare(operand).object;
    return CallRuntime(to, runtime::DeleteVariable,
                       {identifier->is_dynamic ? Input(holder) : Value::Undefined(),
                        KeyOf(identifier->name).word(),
                        Value::Boolean(identifier->variable->location == ast::Location::kGlobal)});
  }
  if (operand->Is<ast::SuperMember>()) {
    Prepare(operand);
    return EmitThrow(ErrorType::kReferenceError, "Unsupported reference to 'super'");
  }
  const auto* const member = operand->TryAs<ast::Member>();
  if (member == nullptr && !operand->Is<ast::Index>()) {
    EvaluateForEffect(operand);
    return Load(to, Value::Boolean(true));
  }
  const Reference reference = Prepare(operand);
  At(operand);
  CallRuntime(to, is_strict_ ? runtime::DeleteStrictly : runtime::DeleteSloppily,
              {reference.object, member ? KeyOf(member->name).word() : Input(reference.key)});
}

}  // namespace tickvm::js
