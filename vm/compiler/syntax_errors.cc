// Keeps the place of a syntax error on its error object, out of the scripts' sight.
#include "vm/compiler/compiler.h"
#include "vm/heap/allocation.h"
#include "vm/heap/isolate.h"
#include "vm/objects/symbol.h"
#include "vm/runtime/errors.h"

namespace tickvm::js {
namespace {

struct SyntaxErrorSiteCell : Native<SyntaxErrorSiteCell> {
  void Trace(Tracer&) {}

  SyntaxErrorSite site;
};

struct SyntaxErrorSiteKey : Extension {
  explicit SyntaxErrorSiteKey(Isolate& vm)
      : key(Symbol::New(vm, nullptr, Symbol::kPrivate)->key()) {}
  void Trace(Tracer& tracer) override { tracer.VisitPinned(key); }

  const PropertyKey key;
};

}  // namespace

std::optional<SyntaxErrorSite> SiteOfSyntaxError(Isolate& vm, Value error) {
  auto* const object = error.TryAs<JSObject>();
  if (object == nullptr) return std::nullopt;
  const auto property = object->shape()->Find(vm.extension<SyntaxErrorSiteKey>().key);
  if (!property) return std::nullopt;
  return object->SlotAt(property->slot)->As<SyntaxErrorSiteCell>()->site;
}

Thrown ThrowSyntaxErrorAt(Isolate& vm, const Script& script, SourceRange range,
                          std::string_view message) {
  const SourceLocation location = script.Locate(range.start);
  auto* const cell = NewNative<SyntaxErrorSiteCell>(vm);
  cell->site = {script.url(), location, String::New(vm, script.LineText(location.line))->ToUtf8(),
                range.end - range.start};
  JSObject* const error = NewError(vm, ErrorType::kSyntaxError, message);
  error->Put(vm.extension<SyntaxErrorSiteKey>().key, cell, kNoAttributes);
  return vm.Throw(error);
}

}  // namespace tickvm::js
