// Expressions that are evaluated only to choose a branch, and so never make a boolean.
#include <algorithm>
#include <array>

#include "vm/compiler/function_compiler.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js {
namespace {

bool IsNegatedEquality(ast::Token op) {
  return op == ast::Token::kNotEqual || op == ast::Token::kStrictNotEqual;
}
bool IsEquality(ast::Token op) {
  return op >= ast::Token::kEqual && op <= ast::Token::kStrictNotEqual;
}
bool IsLooseEquality(ast::Token op) {
  return op == ast::Token::kEqual || op == ast::Token::kNotEqual;
}

// The relation with its operands exchanged.
ast::Token Mirrored(ast::Token op) {
  switch (op) {
    case ast::Token::kLess:
      return ast::Token::kGreater;
    case ast::Token::kGreater:
      return ast::Token::kLess;
    case ast::Token::kLessEqual:
      return ast::Token::kGreaterEqual;
    case ast::Token::kGreaterEqual:
      return ast::Token::kLessEqual;
    default:
      return op;
  }
}

// Each relation's four jumps are in the order of VM_RELATION_OPCODES.
Opcode JumpForRelation(ast::Token op, bool if_holds, bool with_int) {
  using enum Opcode;
  const Opcode first = op == ast::Token::kLess           ? kJumpIfLess
                       : op == ast::Token::kLessEqual    ? kJumpIfLessOrEqual
                       : op == ast::Token::kGreater      ? kJumpIfGreater
                       : op == ast::Token::kGreaterEqual ? kJumpIfGreaterOrEqual
                       : IsLooseEquality(op)             ? kJumpIfLooseEqual
                                                         : kJumpIfStrictEqual;
  return static_cast<Opcode>(static_cast<int>(first) + (if_holds ? 0 : 1) + (with_int ? 2 : 0));
}

constexpr std::array<std::pair<std::string_view, TypeTest>, 7> kTypeofTests{{
    {"number", TypeTest::kNumber},
    {"string", TypeTest::kString},
    {"boolean", TypeTest::kBoolean},
    {"symbol", TypeTest::kSymbol},
    {"bigint", TypeTest::kBigInt},
    {"function", TypeTest::kFunction},
    {"object", TypeTest::kObjectOrNull},
}};

}  // namespace

bool FunctionCompiler::IsRelation(ast::Token op) {
  return op >= ast::Token::kEqual && op <= ast::Token::kGreaterEqual;
}

absl::InlinedVector<ast::Expression*, 8> FunctionCompiler::OperandsOfRun(ast::Binary& node) {
  absl::InlinedVector<ast::Expression*, 8> operands;
  ast::Expression* rest = &node;
  while (rest->Is<ast::Binary>() && rest->As<ast::Binary>()->op == node.op) {
    operands.push_back(rest->As<ast::Binary>()->right);
    rest = rest->As<ast::Binary>()->left;
  }
  operands.push_back(rest);
  std::ranges::reverse(operands);
  return operands;
}

void FunctionCompiler::JumpIf(bool sense, ast::Expression* condition, Label target) {
  if (const std::optional<Value> constant = ConstantOf(condition)) {
    if (ToBoolean(*constant) == sense) Emit(kJump, target);
    return;
  }
  CheckNesting();
  const Temporaries temporaries(*this);
  if (const auto* const unary = condition->TryAs<ast::Unary>()) {
    if (unary->op == ast::Token::kNot) return JumpIf(!sense, unary->operand, target);
  } else if (auto* const binary = condition->TryAs<ast::Binary>()) {
    if (IsRelation(binary->op)) return JumpIfComparison(sense, *binary, target);
    if (binary->op == ast::Token::kAnd || binary->op == ast::Token::kOr) {
      return JumpIfLogical(sense, *binary, target);
    }
  } else if (const auto* const sequence = condition->TryAs<ast::Sequence>()) {
    const std::span<ast::Expression*> parts = sequence->expressions;
    for (ast::Expression* const part : parts.first(parts.size() - 1)) EvaluateForEffect(part);
    return JumpIf(sense, parts.back(), target);
  }
  const Register value = Evaluate(condition);
  At(condition);
  Emit(sense ? kJumpIfTrue : kJumpIfFalse, value, target);
}

void FunctionCompiler::JumpIfLogical(bool sense, ast::Binary& node, Label target) {
  const bool deciding_truth = node.op == ast::Token::kOr;
  const Label done = NewLabel();
  for (ast::Expression* const operand : OperandsOfRun(node)) {
    if (operand == node.right) {
      JumpIf(sense, operand, target);
    } else {
      JumpIf(deciding_truth, operand, deciding_truth == sense ? target : done);
    }
  }
  Bind(done);
}

void FunctionCompiler::JumpIfComparison(bool sense, ast::Binary& node, Label target) {
  const Temporaries temporaries(*this);
  ast::Expression* left = node.left;
  ast::Expression* right = node.right;
  ast::Token op = node.op;
  if (ConstantOf(left)) {
    std::swap(left, right);
    op = Mirrored(op);
  }
  if (IsEquality(op) && TryJumpIfTypeof(sense != IsNegatedEquality(op), left, right, target))
    return;
  JumpIfRelation(sense, op, EvaluateBefore(left, {&right, 1}), right, &node, target);
}

bool FunctionCompiler::TryJumpIfTypeof(bool sense, ast::Expression* left, ast::Expression* right,
                                       Label target) {
  const auto* const unary = left->TryAs<ast::Unary>();
  const auto* const name = right->TryAs<ast::StringLiteral>();
  if (unary == nullptr || unary->op != ast::Token::kTypeof || name == nullptr) return false;
  if (name->value == ast::Text(std::string_view("undefined"))) {
    Emit(sense ? kJumpIfSpecial : kJumpIfNotSpecial, EvaluateForTypeof(unary->operand),
         Special::kUndefined, target);
    return true;
  }
  for (const auto& [type_name, test] : kTypeofTests) {
    if (name->value != ast::Text(type_name)) continue;
    Emit(sense ? kJumpIfType : kJumpIfNotType, EvaluateForTypeof(unary->operand), test, target);
    return true;
  }
  return false;
}

void FunctionCompiler::JumpIfRelation(bool sense, ast::Token op, Register left,
                                      ast::Expression* right, const ast::Node* site, Label target) {
  const Temporaries temporaries(*this);
  const bool if_holds = sense != IsNegatedEquality(op);
  const std::optional<Value> constant = ConstantOf(right);
  At(site);
  if (constant && constant->IsInt32()) {
    return Emit(JumpForRelation(op, if_holds, true), left, constant->AsInt32(), target);
  }
  if (constant && IsLooseEquality(op) && constant->IsNullish()) {
    return Emit(if_holds ? kJumpIfNullish : kJumpIfNotNullish, left, target);
  }
  if (constant && IsEquality(op) && !IsLooseEquality(op) &&
      (constant->IsNullish() || constant->IsBoolean())) {
    return Emit(if_holds ? kJumpIfSpecial : kJumpIfNotSpecial, left,
                static_cast<Special>(constant->bits()), target);
  }
  const Register operand = constant ? Constant(*constant) : Evaluate(right);
  At(site);
  Emit(JumpForRelation(op, if_holds, false), left, operand, target);
}

void FunctionCompiler::LoadTruth(Register to, absl::FunctionRef<void(Label)> jump_if_false) {
  const Label if_false = NewLabel();
  const Label done = NewLabel();
  jump_if_false(if_false);
  Load(to, Value::Boolean(true));
  Emit(kJump, done);
  Bind(if_false);
  Load(to, Value::Boolean(false));
  Bind(done);
}

}  // namespace tickvm::js
