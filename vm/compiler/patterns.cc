// Binding a value to a target, which may be a destructuring pattern.
#include <algorithm>

#include "vm/compiler/function_compiler.h"
#include "vm/compiler/tree_queries.h"
#include "vm/runtime/language.h"

namespace tickvm::js {

void FunctionCompiler::BindValue(ast::Expression* target, BindMode mode, Register value) {
  CheckNesting();
  const Temporaries temporaries(*this);
  if (auto* const array = target->TryAs<ast::ArrayPattern>()) {
    Destructure(*array, mode, value);
  } else if (auto* const object = target->TryAs<ast::ObjectPattern>()) {
    Destructure(*object, mode, value);
  } else if (mode == BindMode::kInitialize) {
    InitializeVariable(*target->As<ast::Identifier>()->variable, value);
  } else {
    Write(Prepare(target), value);
  }
}

void FunctionCompiler::BindElement(const ast::Binding& binding, BindMode mode,
                                   absl::FunctionRef<void(Register)> fetch) {
  const Temporaries temporaries(*this);
  std::optional<Reference> reference;
  if (mode == BindMode::kAssign && !IsPatternNode(binding.target)) {
    reference = Prepare(binding.target, binding.initializer);
  }
  // A default value may read the variable, or throw.
  const std::optional<Register> variable =
      binding.initializer == nullptr ? WritableRegister(binding.target, mode) : std::nullopt;
  const Register value = variable ? *variable : NewTemporary();
  fetch(value);
  ApplyDefault(value, binding.initializer);
  if (reference) return Write(*reference, value);
  BindValue(binding.target, mode, value);
}

void FunctionCompiler::ApplyDefault(Register value, ast::Expression* initializer) {
  if (initializer == nullptr) return;
  const Label present = NewLabel();
  Emit(kJumpIfNotSpecial, value, Special::kUndefined, present);
  EvaluateInto(value, initializer);
  Bind(present);
}

void FunctionCompiler::Destructure(ast::ArrayPattern& pattern, BindMode mode, Register value) {
  At(&pattern);
  BindIterated(pattern, mode, OpenSteppedIterator(value));
}

bool FunctionCompiler::TryAssignInParallel(ast::Assignment& node) {
  constexpr size_t kMaxValues = 16;
  auto* const pattern = node.target->TryAs<ast::ArrayPattern>();
  const auto* const literal = node.value->TryAs<ast::ArrayLiteral>();
  const auto is_value = [](const ast::Expression* element) {
    return element != nullptr && !element->Is<ast::Spread>();
  };
  if (pattern == nullptr || literal == nullptr || pattern->rest != nullptr ||
      pattern->elements.empty() || pattern->elements.size() > literal->elements.size() ||
      literal->elements.size() > kMaxValues || !std::ranges::all_of(literal->elements, is_value)) {
    return false;
  }
  Registers values;
  for (ast::Expression* const element : literal->elements) {
    EvaluateInto(values.emplace_back(NewTemporary()), element);
  }
  At(pattern);
  BindIterated(*pattern, BindMode::kAssign, OpenListIterator(values));
  return true;
}

void FunctionCompiler::BindIterated(ast::ArrayPattern& pattern, BindMode mode, Iterator iterator) {
  const Register last = *(iterator.last_value = Constant(Value::Undefined()));
  int32_t steps = 0;
  const auto step = [&](Register to) {
    const Label exhausted = NewLabel();
    const Label done = NewLabel();
    At(&pattern);
    if (!iterator.listed.empty()) {
      const Label has_iterator = NewLabel();
      Emit(kJumpIfNotType, iterator.next, TypeTest::kNumber, has_iterator);
      Move(to, iterator.listed[steps]);
      Load(iterator.next, Value::Int32(++steps));
      Emit(kJump, done);
      Bind(has_iterator);
    }
    Emit(kJumpIfSpecial, last, Special::kHole, exhausted);
    // An iterator that throws is not closed.
    Load(last, Value::Hole());
    StepIterator(last, iterator);
    Move(to, last);
    Emit(kJumpIfNotSpecial, last, Special::kHole, done);
    Bind(exhausted);
    Load(to, Value::Undefined());
    Bind(done);
  };
  const auto take_rest = [&](Register to) {
    const Register was_last = NewTemporary();
    Move(was_last, last);
    Load(last, Value::Hole());
    CallRuntime(to, runtime::DrainIntoArray, {iterator.object, iterator.next, was_last});
  };
  const auto bind_all = [&] {
    for (const ast::Binding& element : pattern.elements) {
      if (element.target != nullptr) {
        BindElement(element, mode, step);
      } else {
        const Temporaries temporaries(*this);
        step(NewTemporary());
      }
    }
    if (pattern.rest != nullptr) BindElement({pattern.rest}, mode, take_rest);
  };

  const auto cannot_throw = [&](const ast::Binding& element) {
    return element.initializer == nullptr &&
           (element.target == nullptr || WritableRegister(element.target, mode));
  };
  if (std::ranges::all_of(pattern.elements, cannot_throw) && cannot_throw({pattern.rest})) {
    bind_all();
  } else {
    GuardIterator(iterator, bind_all);
  }
  CloseIterator(iterator);
}

void FunctionCompiler::Destructure(ast::ObjectPattern& pattern, BindMode mode, Register value) {
  const std::span<ast::PatternProperty> properties = pattern.properties;
  At(&pattern);
  // Reading the first property makes the same check, if nothing can be observed before it.
  if (properties.empty() || properties[0].key.name == nullptr ||
      !WritableRegister(properties[0].binding.target, mode)) {
    const Label usable = NewLabel();
    Emit(kJumpIfNotNullish, value, usable);
    EmitThrow(ErrorType::kTypeError, "Cannot destructure undefined or null");
    Bind(usable);
  }
  Registers taken;
  for (const ast::PatternProperty& property : properties) {
    const PropertyKey name = property.key.name ? KeyOf(property.key.name) : PropertyKey();
    if (!name.IsAtom() || pattern.rest != nullptr) taken.push_back(EvaluateKey(property.key));
    BindElement(property.binding, mode, [&](Register to) {
      At(property.binding.target);
      if (name.IsAtom()) return GetNamed(to, value, name);
      Emit(kGetKeyed, to, value, taken.back());
    });
  }
  if (pattern.rest == nullptr) return;
  BindElement({pattern.rest}, mode, [&](Register to) {
    CallRuntime(to, runtime::CopyRemainingProperties, {value}, taken);
  });
}

}  // namespace tickvm::js
