#include "vm/compiler/tree_queries.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <string_view>

namespace tickvm::js {
namespace {

constexpr int kNodesToSearch = 48;

// The nodes that a walk has yet to visit.
class NodeWorklist {
 public:
  // Null when there are no more. Its children take its place.
  const ast::Node* Next() {
    if (nodes_.empty()) return nullptr;
    const ast::Node* const node = nodes_.back();
    nodes_.pop_back();
    switch (node->kind) {
#define VM_NODE_CASE(name)               \
  case ast::NodeKind::k##name:           \
    AddChildren(*node->As<ast::name>()); \
    break;
      TICKVM_EXPRESSION_LIST(VM_NODE_CASE)
      TICKVM_FRAGMENT_LIST(VM_NODE_CASE)
      TICKVM_STATEMENT_LIST(VM_NODE_CASE)
#undef VM_NODE_CASE
    }
    return node;
  }

  template <typename... Parts>
  void Add(const Parts&... parts) {
    (AddPart(parts), ...);
  }

 private:
  void AddPart(const ast::Node* node) {
    if (node != nullptr) nodes_.push_back(node);
  }
  template <typename T>
  void AddPart(std::span<T> parts) {
    for (const T& part : parts) AddPart(part);
  }
  void AddPart(const ast::Binding& part) { Add(part.target, part.initializer); }
  void AddPart(const ast::Property& part) { Add(part.key.computed, part.value); }
  void AddPart(const ast::PatternProperty& part) { Add(part.key.computed, part.binding); }
  void AddPart(const ast::ClassMember& part) { Add(part.key.computed); }
  void AddPart(const ast::SwitchCase& part) { Add(part.test, part.body); }

  void AddChildren(const ast::Node& /*leaf*/) {}
  void AddChildren(const ast::TemplateLiteral& n) { Add(n.substitutions); }
  void AddChildren(const ast::ArrayLiteral& n) { Add(n.elements); }
  void AddChildren(const ast::ObjectLiteral& n) { Add(n.properties); }
  void AddChildren(const ast::Class& n) { Add(n.heritage, n.members); }
  void AddChildren(const ast::Member& n) { Add(n.object); }
  void AddChildren(const ast::Index& n) { Add(n.object, n.key); }
  void AddChildren(const ast::PrivateMember& n) { Add(n.object); }
  void AddChildren(const ast::SuperMember& n) { Add(n.key); }
  void AddChildren(const ast::OptionalChain& n) { Add(n.chain); }
  void AddChildren(const ast::Call& n) { Add(n.callee, n.arguments.values); }
  void AddChildren(const ast::New& n) { Add(n.callee, n.arguments.values); }
  void AddChildren(const ast::SuperCall& n) { Add(n.arguments.values); }
  void AddChildren(const ast::ImportCall& n) { Add(n.specifier, n.options); }
  void AddChildren(const ast::Unary& n) { Add(n.operand); }
  void AddChildren(const ast::Update& n) { Add(n.target); }
  void AddChildren(const ast::Binary& n) { Add(n.left, n.right); }
  void AddChildren(const ast::PrivateIn& n) { Add(n.object); }
  void AddChildren(const ast::Conditional& n) { Add(n.condition, n.then, n.otherwise); }
  void AddChildren(const ast::Assignment& n) { Add(n.target, n.value); }
  void AddChildren(const ast::Sequence& n) { Add(n.expressions); }
  void AddChildren(const ast::Yield& n) { Add(n.operand); }
  void AddChildren(const ast::Await& n) { Add(n.operand); }
  void AddChildren(const ast::Spread& n) { Add(n.operand); }
  void AddChildren(const ast::ArrayPattern& n) { Add(n.elements, n.rest); }
  void AddChildren(const ast::ObjectPattern& n) { Add(n.properties, n.rest); }
  void AddChildren(const ast::ExpressionStatement& n) { Add(n.expression); }
  void AddChildren(const ast::Block& n) { Add(n.body); }
  void AddChildren(const ast::VariableDeclaration& n) { Add(n.bindings); }
  void AddChildren(const ast::If& n) { Add(n.condition, n.then, n.otherwise); }
  void AddChildren(const ast::While& n) { Add(n.condition, n.body); }
  void AddChildren(const ast::DoWhile& n) { Add(n.condition, n.body); }
  void AddChildren(const ast::For& n) { Add(n.initializer, n.condition, n.update, n.body); }
  void AddChildren(const ast::ForEach& n) { Add(n.initializer, n.target, n.subject, n.body); }
  void AddChildren(const ast::Switch& n) { Add(n.discriminant, n.cases); }
  void AddChildren(const ast::Labeled& n) { Add(n.body); }
  void AddChildren(const ast::Return& n) { Add(n.value); }
  void AddChildren(const ast::Throw& n) { Add(n.value); }
  void AddChildren(const ast::Try& n) {
    Add(n.block, n.catch_parameter, n.catch_block, n.finally_block);
  }
  void AddChildren(const ast::With& n) { Add(n.object, n.body); }

  absl::InlinedVector<const ast::Node*, kNodesToSearch> nodes_;
};

bool IsSpelled(const ast::Atom* name, std::string_view text) {
  return name->text == ast::Text(text);
}

bool CreatesClosure(const ast::Node& node) {
  return node.Is<ast::Function>() || node.Is<ast::Class>() || node.Is<ast::FunctionDeclaration>();
}

// Tallies the uses of `arguments` that need the object itself.
class ArgumentsUses {
 public:
  explicit ArgumentsUses(const ast::Variable* arguments) : arguments_(arguments) {}

  void Note(const ast::Node& node) {
    has_closures_ |= CreatesClosure(node);
    if (const auto* identifier = node.TryAs<ast::Identifier>()) {
      needing_object_ += identifier->variable == arguments_;
    } else if (IsAccess(&node)) {
      --needing_object_;
    } else if (const auto* call = node.TryAs<ast::Call>()) {
      needing_object_ -= ForwardsArguments(*call, arguments_);
      NoteReference(call->callee);
    } else if (const auto* assignment = node.TryAs<ast::Assignment>()) {
      NoteReference(assignment->target);
    } else if (const auto* update = node.TryAs<ast::Update>()) {
      NoteReference(update->target);
    } else if (const auto* unary = node.TryAs<ast::Unary>()) {
      if (unary->op == ast::Token::kDelete) NoteReference(unary->operand);
    } else if (const auto* loop = node.TryAs<ast::ForEach>()) {
      NoteReference(loop->target);
    } else if (const auto* array = node.TryAs<ast::ArrayPattern>()) {
      for (const ast::Binding& element : array->elements) NoteReference(element.target);
      NoteReference(array->rest);
    } else if (const auto* object = node.TryAs<ast::ObjectPattern>()) {
      for (const auto& property : object->properties) NoteReference(property.binding.target);
      NoteReference(object->rest);
    }
  }

  bool need_object() const { return needing_object_ != 0; }
  bool has_closures() const { return has_closures_; }

 private:
  bool IsAccess(const ast::Node* node) const {
    if (const auto* index = node->TryAs<ast::Index>()) {
      return !index->is_optional && RefersTo(index->object, arguments_);
    }
    const auto* member = node->TryAs<ast::Member>();
    return member != nullptr && !member->is_optional && RefersTo(member->object, arguments_) &&
           IsSpelled(member->name, "length");
  }
  // An access that is more than a read.
  void NoteReference(const ast::Node* node) {
    needing_object_ += node != nullptr && IsAccess(node);
  }

  const ast::Variable* arguments_;
  int needing_object_ = 0;
  bool has_closures_ = false;
};

bool DeclaresName(const ast::Scope* scope, const ast::Atom* name) {
  for (const ast::Variable* v = scope ? scope->variables : nullptr; v != nullptr; v = v->next) {
    if (v->name == name) return true;
  }
  return false;
}

ast::Variable& VariableOf(const ast::Binding& simple_parameter) {
  return *simple_parameter.target->As<ast::Identifier>()->variable;
}

}  // namespace

bool MayContain(std::span<ast::Expression* const> trees,
                absl::FunctionRef<bool(const ast::Node&)> test) {
  if (trees.size() > kNodesToSearch) return true;
  NodeWorklist worklist;
  worklist.Add(trees);
  for (int i = 0; i < kNodesToSearch; ++i) {
    const ast::Node* const node = worklist.Next();
    if (node == nullptr) return false;
    if (test(*node)) return true;
  }
  return true;
}

bool IsRepeatable(ast::Expression* expression) {
  return !MayContain({&expression, 1}, [](const ast::Node& node) {
    return CreatesClosure(node) || node.Is<ast::TemplateObject>();
  });
}

bool IsAlwaysPrimitive(const ast::Expression* expression) {
  if (const auto* binary = expression->TryAs<ast::Binary>()) return !ast::IsLogical(binary->op);
  return expression->kind <= ast::NodeKind::kStringLiteral || expression->Is<ast::Unary>() ||
         expression->Is<ast::Update>() || expression->Is<ast::TemplateLiteral>();
}

bool RefersTo(const ast::Expression* expression, const ast::Variable* variable) {
  const auto* const identifier = expression->TryAs<ast::Identifier>();
  return identifier != nullptr && identifier->variable == variable && !identifier->is_dynamic;
}

bool ForwardsArguments(const ast::Call& call, const ast::Variable* arguments) {
  const auto* const member = call.callee->TryAs<ast::Member>();
  const std::span<ast::Expression*> values = call.arguments.values;
  return member != nullptr && values.size() == 2 && !call.arguments.has_spread &&
         RefersTo(values[1], arguments) && IsSpelled(member->name, "apply");
}

bool TryElideArguments(ast::Function& function) {
  const ast::FunctionSummary& info = *function.info;
  const ast::Variable& arguments = *function.arguments;
  // A coroutine leaves its frame, and the arguments with it.
  if (info.is_async || info.is_generator || arguments.is_captured || arguments.is_assigned ||
      DeclaresName(function.body_scope, arguments.name)) {
    return false;
  }
  const bool is_mapped = !info.is_strict && info.has_simple_parameters;
  if (is_mapped && std::ranges::any_of(function.parameters, [](const ast::Binding& parameter) {
        return VariableOf(parameter).is_assigned;
      })) {
    return false;
  }

  ArgumentsUses uses(&arguments);
  NodeWorklist worklist;
  worklist.Add(function.parameters, function.rest_parameter, function.body);
  while (const ast::Node* const node = worklist.Next()) uses.Note(*node);
  if (uses.need_object()) return false;
  if (!is_mapped) return true;

  for (uint32_t i = 0; i < function.parameters.size(); ++i) {
    ast::Variable& parameter = VariableOf(function.parameters[i]);
    if (parameter.is_captured) continue;
    parameter.location = ast::Location::kParameter;
    parameter.index = i;
  }
  if (!uses.has_closures()) function.scope->context_size = 0;
  return true;
}

}  // namespace tickvm::js
