// Iterates over a string's code points.

#include <unicode/utf16.h>

#include "vm/builtins/families.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/string_receiver.h"
#include "vm/runtime/iteration.h"

namespace tickvm::js {
namespace {

struct JSStringIterator : ObjectOfType<CellType::kStringIterator> {
  Field<String> string;
  uint64_t next_index;
};

Result<Value> StringIterate(Isolate& vm, Arguments args) {
  String* const string = TRY(ReceiverToString(vm, args));
  auto* const iterator =
      NewObject<JSStringIterator>(vm, *vm.intrinsic(Intrinsic::kStringIteratorPrototype));
  iterator->string = string;
  return iterator;
}

Result<Value> StringIteratorStep(Isolate& vm, Handle<> receiver) {
  auto* const iterator = receiver->TryAs<JSStringIterator>();
  if (iterator == nullptr) {
    return ThrowTypeError(vm, Describe(vm, *receiver), " is not a String Iterator");
  }
  const StringView text = iterator->string->View();
  const uint32_t start = iterator->next_index;
  if (start == text.length) return Value::Hole();
  uint32_t end = start;
  U16_FWD_1(text, end, text.length);
  iterator->next_index = end;
  return String::New(vm, text.Sub(start, end - start));
}

}  // namespace

void InstallStringIterator(Isolate& vm) {
  Installer(vm, Intrinsic::kStringPrototype, "String.prototype")
      .Method("@@iterator", 0, StringIterate);
  Installer prototype(vm, Intrinsic::kStringIteratorPrototype, "StringIterator.prototype");
  prototype.Method("next", 0, IteratorNext<StringIteratorStep>)->info->iterator_step =
      StringIteratorStep;
  prototype.ToStringTag("String Iterator");
}

}  // namespace tickvm::js
