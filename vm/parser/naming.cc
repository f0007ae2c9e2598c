#include "vm/parser/naming.h"

#include <string>

namespace tickvm::parser {
namespace {

// Stands for a key that is known only at run time.
constexpr std::string_view kComputedName = "<computed>";

// The function that carries the name of `value`, if it is a function or a class.
FunctionSummary* NameBearer(Expression* value) {
  if (auto* function = value->TryAs<Function>()) return function->info;
  if (auto* definition = value->TryAs<Class>()) return definition->constructor->info;
  return nullptr;
}

// Whether the name comes from where the function stands, rather than from its own text.
bool IsAnonymous(Expression* value) {
  if (auto* function = value->TryAs<Function>()) return !function->info->binds_own_name;
  auto* definition = value->TryAs<Class>();
  return definition != nullptr && definition->binding == nullptr;
}

void SetOwner(Expression* value, const Atom* owner) {
  auto* function = value != nullptr ? value->TryAs<Function>() : nullptr;
  if (function != nullptr && !function->info->binds_own_name) function->info->owner = owner;
}

// The last name in `a.b`, where `prototype` does not count; null for `this` and anything else.
const Atom* OwnerName(const Expression* object) {
  if (const auto* member = object->TryAs<Member>()) {
    if (member->name->keyword != Token::kPrototype) return member->name;
    object = member->object;
  }
  if (const auto* member = object->TryAs<Member>()) return member->name;
  const auto* identifier = object->TryAs<Identifier>();
  return identifier && identifier->name->keyword != Token::kThis ? identifier->name : nullptr;
}

void InferName(Expression* value, const Expression* object, const Atom* key) {
  FunctionSummary* info = NameBearer(value);
  if (info == nullptr) return;
  info->inferred_name = key;
  if (value->Is<Function>() && (info->name == nullptr || info->name == key)) {
    info->owner = OwnerName(object);
  }
}

std::string_view AccessorPrefix(FunctionForm kind) {
  if (kind == FunctionForm::kGetter) return "get ";
  return kind == FunctionForm::kSetter ? "set " : "";
}

}  // namespace

std::u16string FunctionSummary::Name() const {
  if (name == nullptr) return {};
  return Text(AccessorPrefix(kind)).ToUtf16() + name->text.ToUtf16();
}

std::string FunctionSummary::ProfileName() const {
  const Atom* shown = name != nullptr ? name : inferred_name;
  if (shown == nullptr && !has_computed_name) return {};
  std::string result = owner != nullptr ? owner->text.ToUtf8() + "." : "";
  if (shown == nullptr) return result.append(kComputedName);
  return result.append(AccessorPrefix(kind)).append(shown->text.ToUtf8());
}

void NameValue(Expression* value, const Atom* name) {
  if (IsAnonymous(value)) NameBearer(value)->name = name;
  if (value->Is<ObjectLiteral>() || IsAnonymous(value)) SetOwnerOfMembers(value, name);
}

void NameAfterKey(Expression* value, const PropertyKey& key) {
  if (key.computed == nullptr) {
    NameValue(value, key.name != nullptr ? key.name : key.private_name->name);
  } else if (IsAnonymous(value)) {
    NameBearer(value)->has_computed_name = true;
  }
}

void NameAfterTarget(Expression* value, const Expression* target, AtomTable& atoms) {
  if (NameBearer(value) == nullptr && !value->Is<ObjectLiteral>()) return;
  if (const auto* identifier = target->TryAs<Identifier>()) {
    if (!target->is_parenthesized) NameValue(value, identifier->name);
  } else if (const auto* member = target->TryAs<Member>()) {
    InferName(value, member->object, member->name);
    if (value->Is<ObjectLiteral>() || IsAnonymous(value)) {
      SetOwnerOfMembers(value, OwnerName(member));
    }
  } else if (const auto* index = target->TryAs<Index>()) {
    if (const auto* key = index->key->TryAs<StringLiteral>()) {
      InferName(value, index->object, atoms.Intern(key->value));
    } else {
      InferName(value, index->object, atoms.Intern(kComputedName));
    }
  } else if (const auto* field = target->TryAs<PrivateMember>()) {
    InferName(value, field->object, field->name->name->name);
  }
}

void SetOwnerOfMembers(Expression* value, const Atom* owner) {
  if (auto* literal = value->TryAs<ObjectLiteral>()) {
    for (const Property& property : literal->properties) {
      if (property.key.computed == nullptr) SetOwner(property.value, owner);
    }
  } else if (auto* definition = value->TryAs<Class>()) {
    for (const ClassMember& member : definition->members) SetOwner(member.function, owner);
    for (Function* fields : {definition->instance_initializer, definition->static_initializer}) {
      if (fields == nullptr) continue;
      SetOwner(fields, owner);
      for (Statement* statement : fields->body) {
        if (auto* field = statement->TryAs<FieldDefinition>()) SetOwner(field->value, owner);
      }
    }
  }
}

}  // namespace tickvm::parser
