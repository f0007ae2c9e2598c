// Assignment targets, and the patterns that assign or declare.
#include "vm/parser/grammar.h"
#include "vm/parser/naming.h"

namespace tickvm::parser {
namespace {

constexpr char kInvalidPatternTarget[] = "Invalid destructuring assignment target";
constexpr char kRestMustBeLast[] = "Rest element must be last element";

Range StartOf(const Node* node) { return {node->position, node->position + 1}; }

bool IsTaggedTemplate(const Call& call) {
  return !call.arguments.values.empty() && call.arguments.values[0]->Is<TemplateObject>();
}

}  // namespace

void Grammar::CheckSimpleTarget(Expression* target, Range range, const char* message,
                                bool allows_call) {
  switch (target->kind) {
    case NodeKind::kIdentifier: {
      auto* identifier = target->As<Identifier>();
      if (scopes_.names().IsHidden(identifier->name)) break;
      CheckBindingName(identifier->name, identifier->position);
      identifier->is_target = true;
      return;
    }
    case NodeKind::kMember:
    case NodeKind::kIndex:
    case NodeKind::kPrivateMember:
    case NodeKind::kSuperMember:
      return;
    case NodeKind::kCall:
      if (allows_call && !context_.is_strict && !IsTaggedTemplate(*target->As<Call>())) return;
      break;
    default:
      break;
  }
  Fail(range, message);
}

Expression* Grammar::ToPattern(Expression* literal) {
  if (auto* array = literal->TryAs<ArrayLiteral>()) {
    auto* pattern = Make<ArrayPattern>(literal->position);
    ArenaList<Binding> elements;
    for (Expression* element : array->elements) {
      if (element == nullptr) {
        elements.Add(arena_, {});
      } else if (auto* spread = element->TryAs<Spread>()) {
        if (spread->has_trailing_comma) Fail(StartOf(spread), kRestMustBeLast);
        pattern->rest = ToNestedTarget(spread->operand);
      } else {
        elements.Add(arena_, ToBinding(element));
      }
    }
    pattern->elements = elements.span();
    return pattern;
  }

  auto* object = literal->As<ObjectLiteral>();
  auto* pattern = Make<ObjectPattern>(literal->position);
  ArenaList<PatternProperty> properties;
  for (const Property& property : object->properties) {
    if (property.kind != PropertyKind::kSpread) {
      properties.Add(arena_, {property.key, ToBinding(property.value)});
      continue;
    }
    if (&property != &object->properties.back() || object->ends_in_comma) {
      Fail(StartOf(property.value), kRestMustBeLast);
    }
    CheckSimpleTarget(property.value, StartOf(property.value),
                      "`...` must be followed by an assignable reference in assignment contexts",
                      /*allows_call=*/false);
    pattern->rest = property.value;
  }
  pattern->properties = properties.span();
  return pattern;
}

Expression* Grammar::ToNestedTarget(Expression* expression) {
  if (MayBePattern(expression)) return ToPattern(expression);
  CheckSimpleTarget(expression, StartOf(expression), kInvalidPatternTarget, /*allows_call=*/false);
  return expression;
}

Binding Grammar::ToBinding(Expression* element) {
  auto* assignment = element->TryAs<Assignment>();
  if (assignment == nullptr || assignment->op != Token::kAssign || element->is_parenthesized) {
    return {ToNestedTarget(element)};
  }
  if (assignment->target->Is<Call>()) Fail(StartOf(assignment->target), kInvalidPatternTarget);
  return {assignment->target, assignment->value};
}

Expression* Grammar::ParseBindingTarget(VariableMode mode) {
  CheckStack();
  if (token() == Token::kLeftBracket) return ParseArrayBinding(mode);
  if (token() == Token::kLeftBrace) return ParseObjectBinding(mode);
  const Position start = position();
  return DeclareBinding(ParseBindingName(), start, mode);
}

// kCatchParameter stands for the names of a catch pattern too.
Identifier* Grammar::DeclareBinding(const Atom* name, Position position, VariableMode mode) {
  if (mode == VariableMode::kVar) {
    scopes_.DeclareVar(name, position);
    // A `with` or a catch parameter may stand between here and the variable.
    Identifier* reference = scopes_.Reference(name, position);
    reference->is_target = true;
    return reference;
  }
  if (mode == VariableMode::kParameter) {
    Variable* earlier = scopes_.FindInCurrentScope(name);
    if (earlier != nullptr) duplicate_parameter_ = RangeOf(name, position);
    return scopes_.Bound(earlier != nullptr ? earlier : scopes_.Declare(name, mode), position);
  }
  if (name->keyword == Token::kLet && mode != VariableMode::kCatchParameter) {
    Fail(position, "%s is disallowed as a lexically bound name", name);
  }
  return scopes_.Bound(scopes_.DeclareLexical(name, mode, position), position);
}

Expression* Grammar::ParseArrayBinding(VariableMode mode) {
  auto* pattern = Make<ArrayPattern>(position());
  lexer_.Advance();
  ArenaList<Binding> elements;
  while (token() != Token::kRightBracket) {
    if (Accept(Token::kEllipsis)) {
      pattern->rest = ParseBindingTarget(mode);
      if (token() == Token::kComma) Fail(current().range, kRestMustBeLast);
      break;
    }
    elements.Add(arena_,
                 token() == Token::kComma ? Binding{} : ParseInitializer(ParseBindingTarget(mode)));
    if (!Accept(Token::kComma)) break;
  }
  Expect(Token::kRightBracket);
  pattern->elements = elements.span();
  return pattern;
}

Expression* Grammar::ParseObjectBinding(VariableMode mode) {
  auto* pattern = Make<ObjectPattern>(position());
  lexer_.Advance();
  ArenaList<PatternProperty> properties;
  while (token() != Token::kRightBrace) {
    if (Accept(Token::kEllipsis)) {
      if (token() != Token::kIdentifier) FailUnexpected();
      pattern->rest = ParseBindingTarget(mode);
      if (token() == Token::kComma) Fail(current().range, kRestMustBeLast);
      break;
    }
    PropertyKey key;
    if (token() == Token::kIdentifier && lexer_.Peek().token != Token::kColon) {
      key.name = current().name;
    } else {
      key = ParsePropertyKey();
      Expect(Token::kColon);
    }
    properties.Add(arena_, {key, ParseInitializer(ParseBindingTarget(mode))});
    if (!Accept(Token::kComma)) break;
  }
  Expect(Token::kRightBrace);
  pattern->properties = properties.span();
  return pattern;
}

Binding Grammar::ParseInitializer(Expression* target, In in) {
  if (!Accept(Token::kAssign)) return {target};
  Expression* value = ParseAssignment(in);
  NameAfterTarget(value, target, script_.atoms);
  return {target, value};
}

void Grammar::MarkInitialized(Expression* target) {
  ForEachBoundName(target, [this](const Identifier& name) {
    if (name.variable != nullptr) name.variable->initialized_at = lexer_.previous_end();
  });
}

}  // namespace tickvm::parser
