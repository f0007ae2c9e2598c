// How an expression's value reaches a register, and the expressions that only choose or pass on
// a value.
#include <limits>

#include "vm/compiler/function_compiler.h"
#include "vm/compiler/tree_queries.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/operators.h"

namespace tickvm::js {
namespace {

// These properties of the global object can be neither changed nor hidden by a script.
std::optional<Value> ValueOfFixedGlobal(const ast::Identifier& identifier) {
  if (identifier.variable->location != ast::Location::kGlobal || identifier.is_dynamic) {
    return std::nullopt;
  }
  const std::string_view name =
      identifier.name->text.is_two_byte() ? "" : identifier.name->text.latin1();
  if (name == "undefined") return Value::Undefined();
  if (name == "NaN") return Value::Double(std::numeric_limits<double>::quiet_NaN());
  if (name == "Infinity") return Value::Double(std::numeric_limits<double>::infinity());
  return std::nullopt;
}

std::optional<Value> FoldUnary(const ast::Unary& node) {
  const auto* const literal = node.operand->TryAs<ast::NumberLiteral>();
  if (literal == nullptr) return std::nullopt;
  switch (node.op) {
    case ast::Token::kSub:
      return Value::Number(-literal->value);
    case ast::Token::kNot:
      return Value::Boolean(literal->value == 0);
    case ast::Token::kBitNot:
      return Value::Int32(~DoubleToInt32(literal->value));
    case ast::Token::kVoid:
      return Value::Undefined();
    default:
      return std::nullopt;
  }
}

std::optional<BinaryOperator> ArithmeticOperatorOf(ast::Token token) {
  using enum ast::Token;
  using Operator = BinaryOperator;
  static constexpr std::pair<ast::Token, Operator> kOperators[] = {
      {kAdd, Operator::kAdd},        {kSub, Operator::kSubtract},
      {kMul, Operator::kMultiply},   {kDiv, Operator::kDivide},
      {kMod, Operator::kRemainder},  {kExp, Operator::kExponent},
      {kBitAnd, Operator::kBitAnd},  {kBitOr, Operator::kBitOr},
      {kBitXor, Operator::kBitXor},  {kShl, Operator::kShiftLeft},
      {kSar, Operator::kShiftRight}, {kShr, Operator::kShiftRightUnsigned}};
  for (const auto& [listed, op] : kOperators) {
    if (listed == token) return op;
  }
  return std::nullopt;
}

// Every link of a chain such as `a + 1 + 2 + ...` is tried, so each try must be short.
constexpr int kMaxFoldedDepth = 6;

// The value of arithmetic on number literals.
std::optional<Value> FoldArithmetic(const ast::Expression& node, int depth) {
  if (const auto* const literal = node.TryAs<ast::NumberLiteral>())
    return Value::Number(literal->value);
  if (const auto* const unary = node.TryAs<ast::Unary>()) {
    const std::optional<Value> folded = FoldUnary(*unary);
    return folded && folded->IsNumber() ? folded : std::nullopt;
  }
  const auto* const binary = node.TryAs<ast::Binary>();
  if (binary == nullptr || depth == 0) return std::nullopt;
  const std::optional<Value> right = FoldArithmetic(*binary->right, depth - 1);
  const std::optional<Value> left = right ? FoldArithmetic(*binary->left, depth - 1) : std::nullopt;
  const std::optional<BinaryOperator> op = left ? ArithmeticOperatorOf(binary->op) : std::nullopt;
  if (!op) return std::nullopt;
  return ApplyToNumbers(*op, left->AsNumber(), right->AsNumber());
}

}  // namespace

std::optional<Value> FunctionCompiler::ConstantOf(const ast::Expression* expression) {
  switch (expression->kind) {
    case ast::NodeKind::kKeywordLiteral: {
      const ast::Token keyword = expression->As<ast::KeywordLiteral>()->value;
      if (keyword == ast::Token::kNull) return Value::Null();
      return Value::Boolean(keyword == ast::Token::kTrue);
    }
    case ast::NodeKind::kNumberLiteral:
      return Value::Number(expression->As<ast::NumberLiteral>()->value);
    case ast::NodeKind::kStringLiteral:
      return StringOf(expression->As<ast::StringLiteral>()->value);
    case ast::NodeKind::kIdentifier:
      return ValueOfFixedGlobal(*expression->As<ast::Identifier>());
    case ast::NodeKind::kUnary:
      return FoldUnary(*expression->As<ast::Unary>());
    case ast::NodeKind::kBinary:
      return FoldArithmetic(*expression, kMaxFoldedDepth);
    default:
      return std::nullopt;
  }
}

std::optional<int32_t> FunctionCompiler::Int32Of(const ast::Expression* expression) {
  if (expression->Is<ast::StringLiteral>()) return std::nullopt;
  const std::optional<Value> constant = ConstantOf(expression);
  if (!constant || !constant->IsInt32()) return std::nullopt;
  return constant->AsInt32();
}

Register FunctionCompiler::Evaluate(ast::Expression* expression, std::optional<Register> spare) {
  if (const auto* const identifier = expression->TryAs<ast::Identifier>()) {
    const std::optional<Register> own = RegisterOf(*identifier->variable);
    if (own && !identifier->is_dynamic) {
      CheckInitialized(*own, *identifier);
      return *own;
    }
  } else if (auto* const assignment = expression->TryAs<ast::Assignment>()) {
    return CompileAssignment(*assignment, spare);
  } else if (auto* const update = expression->TryAs<ast::Update>()) {
    return CompileUpdate(*update, /*wants_old_value=*/!update->is_prefix, spare);
  }
  const Register to = spare ? Scratch(*spare) : NewTemporary();
  EvaluateInto(to, expression);
  return to;
}

Register FunctionCompiler::EvaluateBefore(ast::Expression* expression, Expressions later,
                                          std::optional<Register> spare) {
  const Register value = Evaluate(expression, spare);
  const auto* const identifier = expression->TryAs<ast::Identifier>();
  return identifier && !identifier->variable->is_assigned ? value : Preserve(value, later);
}

Register FunctionCompiler::Preserve(Register value, Expressions later) {
  const auto assigns = [&](const ast::Node& node) {
    const auto* const identifier = node.TryAs<ast::Identifier>();
    return identifier && identifier->is_target && RegisterOf(*identifier->variable) == value;
  };
  if (IsTemporary(value) || !MayContain(later, assigns)) return value;
  const Register copy = NewTemporary();
  Move(copy, value);
  return copy;
}

void FunctionCompiler::EvaluateInto(Register to, ast::Expression* expression) {
  if (const std::optional<Value> constant = ConstantOf(expression)) return Load(to, *constant);
  CheckNesting();
  const Temporaries temporaries(*this);
  switch (expression->kind) {
#define VM_NODE_CASE(name)     \
  case ast::NodeKind::k##name: \
    return Visit(to, *expression->As<ast::name>());
    TICKVM_EXPRESSION_LIST(VM_NODE_CASE)
#undef VM_NODE_CASE
    default:
      VM_FATAL("a node that has no value");
  }
}

void FunctionCompiler::EvaluateForEffect(ast::Expression* expression) {
  CheckNesting();
  const Temporaries temporaries(*this);
  auto* const binary = expression->TryAs<ast::Binary>();
  if (auto* const update = expression->TryAs<ast::Update>()) {
    CompileUpdate(*update, /*wants_old_value=*/false, {});
  } else if (const auto* const sequence = expression->TryAs<ast::Sequence>()) {
    for (ast::Expression* const part : sequence->expressions) EvaluateForEffect(part);
  } else if (binary && (binary->op == ast::Token::kAnd || binary->op == ast::Token::kOr)) {
    const Label done = NewLabel();
    JumpIf(binary->op == ast::Token::kOr, binary->left, done);
    EvaluateForEffect(binary->right);
    Bind(done);
  } else if (expression->Is<ast::Conditional>()) {
    CompileConditional(*expression->As<ast::Conditional>(),
                       [this](ast::Expression* branch) { EvaluateForEffect(branch); });
  } else if (auto* const assignment = expression->TryAs<ast::Assignment>()) {
    if (!TryAssignInParallel(*assignment)) Evaluate(expression);
  } else if (expression->kind > ast::NodeKind::kStringLiteral) {
    Evaluate(expression);
  }
}

void FunctionCompiler::Visit(Register to, ast::Identifier& node) {
  if (node.is_dynamic) return Read(to, Prepare(&node));
  LoadIdentifier(to, node);
}

void FunctionCompiler::CompileConditional(ast::Conditional& node,
                                          absl::FunctionRef<void(ast::Expression*)> compile) {
  const Label done = NewLabel();
  ast::Expression* rest = &node;
  while (const auto* const choice = rest->TryAs<ast::Conditional>()) {
    const Label otherwise = NewLabel();
    JumpIf(false, choice->condition, otherwise);
    compile(choice->then);
    Emit(kJump, done);
    Bind(otherwise);
    rest = choice->otherwise;
  }
  compile(rest);
  Bind(done);
}

void FunctionCompiler::Visit(Register to, ast::Conditional& node) {
  CompileConditional(node, [&](ast::Expression* branch) { EvaluateInto(to, branch); });
}

void FunctionCompiler::Visit(Register to, ast::Sequence& node) {
  for (ast::Expression* const part : node.expressions.first(node.expressions.size() - 1)) {
    EvaluateForEffect(part);
  }
  EvaluateInto(to, node.expressions.back());
}

void FunctionCompiler::EndChainIfNullish(Register value) {
  Emit(kJumpIfNullish, value, chain_exit_);
}

void FunctionCompiler::CompileChain(Register to, Value if_cut_short,
                                    absl::FunctionRef<void()> compile) {
  const Label outer = std::exchange(chain_exit_, NewLabel());
  const Label done = NewLabel();
  compile();
  Emit(kJump, done);
  Bind(std::exchange(chain_exit_, outer));
  Load(to, if_cut_short);
  Bind(done);
}

void FunctionCompiler::Visit(Register to, ast::OptionalChain& node) {
  CompileChain(to, Value::Undefined(), [&] { EvaluateInto(to, node.chain); });
}

}  // namespace tickvm::js
