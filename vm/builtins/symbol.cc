#include "vm/builtins/symbol.h"

#include <absl/container/flat_hash_map.h>

#include <string>

#include "vm/builtins/installer.h"
#include "vm/builtins/receiver.h"
#include "vm/objects/names.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

// Symbol.for's symbols, by the atom that is their description.
struct SymbolRegistry : Extension {
  explicit SymbolRegistry(Isolate&) {}
  void Trace(Tracer& tracer) override {
    for (const auto& entry : symbols) tracer.VisitPinned(entry.second);
  }

  absl::flat_hash_map<const String*, Symbol*> symbols;
};

Result<Value> SymbolConstructor(Isolate& vm, Arguments args) {
  if (!args.new_target()->IsUndefined()) return ThrowTypeError(vm, "Symbol is not a constructor");
  return Symbol::New(vm, args[0]->IsUndefined() ? nullptr : TRY(ToString(vm, args[0])));
}

Result<Value> SymbolFor(Isolate& vm, Arguments args) {
  String* const key = Intern(vm, TRY(ToString(vm, args[0])));
  Symbol*& symbol = vm.extension<SymbolRegistry>().symbols[key];
  if (symbol == nullptr) symbol = Symbol::New(vm, key, Symbol::kRegistered);
  return symbol;
}

Result<Value> SymbolKeyFor(Isolate& vm, Arguments args) {
  const auto* const symbol = args[0]->TryAs<Symbol>();
  if (symbol == nullptr) return ThrowTypeError(vm, Describe(vm, *args[0]), " is not a symbol");
  if ((symbol->flags & Symbol::kRegistered) == 0) return Value::Undefined();
  return symbol->description.get();
}

Result<Symbol*> ThisSymbol(Isolate& vm, Arguments args) {
  auto* const symbol = Unwrap(*args.receiver(), CellType::kSymbolWrapper).TryAs<Symbol>();
  if (symbol == nullptr) return ThrowIncompatibleReceiver(vm, args);
  return symbol;
}

Result<Value> SymbolValueOf(Isolate& vm, Arguments args) { return ThisSymbol(vm, args); }

Result<Value> SymbolToString(Isolate& vm, Arguments args) {
  return SymbolDescriptiveString(vm, TRY(ThisSymbol(vm, args)));
}

Result<Value> SymbolDescription(Isolate& vm, Arguments args) {
  String* const description = TRY(ThisSymbol(vm, args))->description;
  return description != nullptr ? Value(description) : Value::Undefined();
}

}  // namespace

Result<String*> SymbolDescriptiveString(Isolate& vm, const Symbol* symbol) {
  StringBuilder text;
  text.Append("Symbol(");
  if (symbol->description) text.Append(symbol->description.get());
  text.Append(")");
  return text.Finish(vm);
}

void InstallSymbol(Isolate& vm) {
  Installer constructor =
      InstallConstructor(vm, "Symbol", 0, SymbolConstructor, Intrinsic::kSymbolPrototype);
  constructor.Method("for", 1, SymbolFor);
  constructor.Method("keyFor", 1, SymbolKeyFor);
  for (const std::string name :
       {"asyncDispose", "asyncIterator", "dispose", "hasInstance", "isConcatSpreadable", "iterator",
        "match", "matchAll", "replace", "search", "species", "split", "toPrimitive", "toStringTag",
        "unscopables"}) {
    constructor.Property(name, PermanentKey(vm, "@@" + name).word(), kNoAttributes);
  }

  Installer prototype(vm, Intrinsic::kSymbolPrototype, "Symbol.prototype");
  prototype.Method("toString", 0, SymbolToString);
  prototype.Method("valueOf", 0, SymbolValueOf);
  prototype.Accessor("description", SymbolDescription);
  prototype.Property("@@toPrimitive", prototype.Function("@@toPrimitive", 1, SymbolValueOf),
                     kConfigurable);
  prototype.ToStringTag("Symbol");
}

}  // namespace tickvm::js
