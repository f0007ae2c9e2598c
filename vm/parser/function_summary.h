// What is remembered of a function once its tree is gone: enough to create its closure, to name
// it, to parse it on its first call, and to skip it when the function around it is parsed again.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "vm/parser/text.h"

namespace tickvm::parser {

// How a function is written in the source.
enum class FunctionForm : uint8_t {
  // Top-level code.
  kScript,
  kModule,
  kEval,

  kArrow,
  kNormal,

  // These may use `super.x`.
  kMethod,
  kGetter,
  kSetter,
  kBaseConstructor,
  kDerivedConstructor,
  kClassInitializer,  // Defines a class's instance fields, or runs its static fields and blocks.
};

constexpr bool IsTopLevel(FunctionForm kind) { return kind <= FunctionForm::kEval; }
constexpr bool HasHomeObject(FunctionForm kind) { return kind >= FunctionForm::kMethod; }
constexpr bool IsClassConstructor(FunctionForm kind) {
  return kind == FunctionForm::kBaseConstructor || kind == FunctionForm::kDerivedConstructor;
}

// A name that a function, or one inside it, takes from the scopes around it.
struct FreeName {
  const Atom* name;
  bool is_assigned;
};

struct FunctionSummary {
  // The value of the `name` property, in UTF-16: "area", "get size", "#secret" or "".
  std::u16string Name() const;
  // What a profile calls it, in UTF-8: "Disc.area", "Disc.get size", "table.onSave", and "Foo.bar"
  // for `Foo.prototype.bar = function () {}`. Empty if the source gives no name.
  std::string ProfileName() const;

  FunctionForm kind = FunctionForm::kNormal;
  bool is_async = false;  // For a module: it has a top-level await.
  bool is_generator = false;
  bool is_strict = false;
  bool has_simple_parameters = true;
  bool is_declaration = false;
  // Its name is a computed key, known only when the closure is created.
  bool has_computed_name = false;
  // The constructor of a class that declares none. Its body is empty; a derived one must pass
  // its arguments on to the parent.
  bool is_default_constructor = false;
  // It, or a function inside it, calls `eval` directly.
  bool contains_eval = false;
  // Its tree is kept along with that of the function around it.
  bool is_eager = false;

  uint32_t length = 0;           // The value of the `length` property.
  uint32_t parameter_count = 0;  // Without a rest parameter.

  // [start, end) is what `toString` returns, except for a class constructor: see Class.
  Position start = 0;
  Position end = 0;
  Position parameters_start = 0;  // The '(', or an arrow function's only parameter.

  // The rest is the parser's own.
  Position creation_position = 0;  // No code after this has run when the closure is created.
  bool binds_own_name = false;
  bool uses_home_object = false;
  const Atom* name = nullptr;
  const Atom* inferred_name = nullptr;  // Stands in for a missing `name` in profiles.
  const Atom* owner = nullptr;
  std::span<const FreeName> free_names;
};

}  // namespace tickvm::parser
