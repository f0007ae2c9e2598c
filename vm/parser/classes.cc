// Classes, their private names, and the functions that initialize their fields.
#include <absl/strings/str_cat.h>

#include <utility>

#include "vm/parser/grammar.h"
#include "vm/parser/naming.h"

namespace tickvm::parser {
namespace {

VariableMode PrivateModeOf(PropertyKind kind) {
  switch (kind) {
    case PropertyKind::kMethod:
      return VariableMode::kPrivateMethod;
    case PropertyKind::kGetter:
      return VariableMode::kPrivateGetter;
    case PropertyKind::kSetter:
      return VariableMode::kPrivateSetter;
    default:
      return VariableMode::kPrivateField;
  }
}

bool AreGetterAndSetter(VariableMode a, VariableMode b) {
  return std::min(a, b) == VariableMode::kPrivateGetter &&
         std::max(a, b) == VariableMode::kPrivateSetter;
}

bool HasName(const PropertyKey& key, Token keyword) {
  return key.name != nullptr && key.name->keyword == keyword;
}

}  // namespace

struct Grammar::ClassState {
  Function*& Initializer(bool is_static) const {
    return is_static ? definition->static_initializer : definition->instance_initializer;
  }
  Variable*& Brand(bool is_static) const {
    return is_static ? definition->static_brand : definition->instance_brand;
  }

  Class* definition;
  ArenaList<ClassMember> members;
  ArenaList<Statement*> initializer_bodies[2];  // By whether they are static.
};

Class* Grammar::ParseClass(bool requires_name) {
  CheckStack();
  auto* definition = Make<Class>(position());
  definition->start = position();
  const bool was_strict = std::exchange(context_.is_strict, true);
  const CoverError outer_error = std::exchange(cover_error_, {});
  lexer_.Advance();
  definition->scope = scopes_.Open(ScopeKind::kBlock, definition->start);
  if (requires_name || token() == Token::kIdentifier) {
    definition->binding = scopes_.Declare(ParseBindingName(), VariableMode::kConst);
    definition->binding->initialized_at = ScopeAnalyzer::kNeverCertain;
  }
  if (Accept(Token::kExtends)) {
    definition->heritage = ParseLeftHandSide();
    ReportCoverError();
  }

  definition->body_scope = scopes_.Open(ScopeKind::kBlock, position());
  definition->instance_initializer_variable =
      scopes_.DeclareInContext(scopes_.names().instance_initializer, VariableMode::kAbsent);
  ClassState state = {definition, {}, {}};
  Expect(Token::kLeftBrace);
  while (token() != Token::kRightBrace) {
    if (!Accept(Token::kSemicolon)) ParseClassMember(state);
  }
  definition->end = current().range.end;
  definition->members = state.members.span();
  FinishInitializer(state, /*is_static=*/false);
  FinishInitializer(state, /*is_static=*/true);
  if (definition->instance_initializer != nullptr) {
    definition->instance_initializer_variable->mode = VariableMode::kHidden;
  }
  if (definition->constructor == nullptr) {
    definition->constructor = MakeDefaultConstructor(*definition);
  }
  if (definition->binding != nullptr) {
    definition->constructor->info->name = definition->binding->name;
    SetOwnerOfMembers(definition, definition->binding->name);
  }
  scopes_.Close();
  scopes_.Close();
  context_.is_strict = was_strict;
  cover_error_ = outer_error;
  lexer_.Advance();
  return definition;
}

Statement* Grammar::ParseClassDeclaration() {
  const Position name_position = lexer_.Peek().range.start;
  Class* definition = ParseClass(/*requires_name=*/true);
  return MakeInitialization(
      scopes_.DeclareLexical(definition->binding->name, VariableMode::kLet, name_position),
      definition);
}

Statement* Grammar::MakeInitialization(Variable* variable, Expression* value) {
  variable->initialized_at = lexer_.previous_end();
  auto* declaration = Make<VariableDeclaration>(value->position);
  const Binding binding = {scopes_.Bound(variable, value->position), value};
  declaration->mode = variable->mode;
  declaration->bindings = {arena_.Copy(&binding, 1), 1};
  return declaration;
}

void Grammar::ParseClassMember(ClassState& state) {
  ClassMember member{};
  if (current().IsContextual(Token::kStatic)) {
    const Token next = lexer_.Peek().token;
    if (next == Token::kLeftBrace) return ParseStaticBlock(state);
    member.is_static = next != Token::kLeftParen && next != Token::kAssign &&
                       next != Token::kSemicolon && next != Token::kRightBrace;
    if (member.is_static) lexer_.Advance();
  }
  MemberHead head = ParsePropertyHead(/*is_in_class=*/true);
  member.kind = head.kind;
  member.key = head.key;
  const Range key_range = head.key_token.range;
  if (head.key_token.token == Token::kPrivateName) {
    DeclarePrivateMember(state, member, head.key_token);
    head.key = member.key;
  } else if (member.is_static && HasName(head.key, Token::kPrototype)) {
    Fail(key_range, "Classes may not have a static property named 'prototype'");
  } else if (HasName(head.key, Token::kConstructor)) {
    if (member.kind == PropertyKind::kValue) {
      Fail(key_range, "Classes may not have a field named 'constructor'");
    }
    if (!member.is_static) return ParseConstructor(state, head);
  }

  if (member.kind == PropertyKind::kValue) {
    ParseField(state, member, key_range.start);
  } else {
    member.function = ParseMethod(head);
  }
  state.members.Add(arena_, member);
}

void Grammar::ParseConstructor(ClassState& state, MemberHead& head) {
  const Range range = head.key_token.range;
  Class& definition = *state.definition;
  if (head.kind != PropertyKind::kMethod) Fail(range, "Class constructor may not be an accessor");
  if (head.function.is_generator) Fail(range, "Class constructor may not be a generator");
  if (head.function.is_async) Fail(range, "Class constructor may not be an async method");
  if (definition.constructor != nullptr) Fail(range, "A class may only have one constructor");
  head.function.kind = definition.heritage != nullptr ? FunctionForm::kDerivedConstructor
                                                      : FunctionForm::kBaseConstructor;
  definition.constructor = ParseFunction(head.function);
}

void Grammar::DeclarePrivateMember(ClassState& state, ClassMember& member, const Lexeme& name) {
  if (name.name->text == Text(std::string_view("#constructor"))) {
    Fail(name.range, "Classes may not have a field named '#constructor'");
  }
  const VariableMode mode = PrivateModeOf(member.kind);
  Variable* variable = scopes_.FindInCurrentScope(name.name);
  if (variable == nullptr) {
    variable = scopes_.DeclareInContext(name.name, mode);
    variable->is_static = member.is_static;
  } else if (AreGetterAndSetter(variable->mode, mode) && variable->is_static == member.is_static) {
    variable->mode = VariableMode::kPrivateAccessorPair;
  } else {
    FailRedeclaration(name.name, name.range.start);
  }
  member.key.private_name = scopes_.Bound(variable, name.range.start);
  if (mode == VariableMode::kPrivateField) return;

  member.saved_function = scopes_.DeclarePrivateFunction(name.name, member.kind);
  if (Variable*& brand = state.Brand(member.is_static); brand == nullptr) {
    const HiddenNames& names = scopes_.names();
    brand = scopes_.DeclareInContext(member.is_static ? names.static_brand : names.instance_brand,
                                     VariableMode::kHidden);
  }
}

void Grammar::ParseField(ClassState& state, ClassMember& member, Position start) {
  auto* field = Make<FieldDefinition>(start);
  field->key = member.key;
  if (member.key.computed != nullptr) {
    const Atom* name = script_.atoms.Intern(absl::StrCat(".key", state.members.size()));
    member.saved_key = scopes_.DeclareInContext(name, VariableMode::kHidden);
    field->key.computed = scopes_.Bound(member.saved_key, start);
  }
  const Context outer = context_;
  ResumeInitializer(state, member.is_static);
  if (Accept(Token::kAssign)) {
    field->value = ParseAssignment();
    NameAfterKey(field->value, member.key);
  }
  scopes_.Suspend();
  context_ = outer;
  ExpectSemicolon();
  state.initializer_bodies[member.is_static].Add(arena_, field);
}

void Grammar::ParseStaticBlock(ClassState& state) {
  lexer_.Advance();
  const Context outer = context_;
  ResumeInitializer(state, /*is_static=*/true);
  context_.await_is_reserved = true;
  state.initializer_bodies[true].Add(arena_, ParseBlock(ScopeKind::kBody));
  scopes_.Suspend();
  context_ = outer;
}

// Enters the scope and the context of an initializer, which is created on first use.
void Grammar::ResumeInitializer(ClassState& state, bool is_static) {
  Function*& initializer = state.Initializer(is_static);
  if (initializer != nullptr) {
    scopes_.Resume(initializer->scope);
  } else {
    FunctionSummary* info =
        NewSummary(arena_, {FunctionForm::kClassInitializer, state.definition->start});
    info->parameters_start = info->start;
    info->inferred_name =
        script_.atoms.Intern(is_static ? "<static_initializer>" : "<instance_members_initializer>");
    initializer = MakeFunction(info);
    scopes_.OpenFunction(initializer, ScopeKind::kFunction);
  }
  EnterFunction(*initializer->info);
}

void Grammar::FinishInitializer(ClassState& state, bool is_static) {
  Variable* brand = state.Brand(is_static);
  if (state.Initializer(is_static) == nullptr && brand == nullptr) return;
  ArenaList<Statement*> body;
  if (brand != nullptr) {
    auto* field = Make<FieldDefinition>(state.definition->start);
    field->key.private_name = scopes_.Bound(brand, field->position);
    body.Add(arena_, field);
  }
  for (Statement* statement : state.initializer_bodies[is_static].span()) {
    body.Add(arena_, statement);
  }
  const Context outer = context_;
  ResumeInitializer(state, is_static);
  state.Initializer(is_static)->body = body.span();
  state.Initializer(is_static)->info->end = state.definition->end;
  scopes_.Close();
  context_ = outer;
}

Function* Grammar::MakeDefaultConstructor(const Class& definition) {
  const FunctionForm kind = definition.heritage != nullptr ? FunctionForm::kDerivedConstructor
                                                           : FunctionForm::kBaseConstructor;
  FunctionSummary* info = NewSummary(arena_, {kind, definition.start});
  info->is_default_constructor = true;
  info->parameters_start = definition.start;
  info->end = definition.end;
  Function* constructor = MakeFunction(info);
  scopes_.OpenFunction(constructor, ScopeKind::kFunction);
  constructor->instance_initializer =
      scopes_.Reference(scopes_.names().instance_initializer, definition.start);
  scopes_.Close();
  return constructor;
}

}  // namespace tickvm::parser
