// Builds a new VM's intrinsics and global object.

#include <cstddef>
#include <limits>

#include "vm/builtins/array_buffer.h"
#include "vm/builtins/coroutines.h"
#include "vm/builtins/families.h"
#include "vm/builtins/function.h"
#include "vm/builtins/installer.h"
#include "vm/builtins/iterator.h"
#include "vm/builtins/object.h"
#include "vm/builtins/symbol.h"
#include "vm/builtins/typed_array.h"
#include "vm/compiler/compiler.h"
#include "vm/objects/array.h"
#include "vm/runtime/conversions.h"

namespace tickvm::js {
namespace {

Intrinsic ParentOfIntrinsic(Intrinsic which) {
  using enum Intrinsic;
  if (which >= kInt8ArrayPrototype && which <= kBigUint64ArrayPrototype) {
    return kTypedArrayPrototype;
  }
  if (which > kErrorPrototype && which <= kAggregateErrorPrototype) return kErrorPrototype;
  if (which > kIteratorPrototype && which <= kGeneratorPrototype) return kIteratorPrototype;
  if (which > kAsyncIteratorPrototype && which <= kAsyncGeneratorPrototype) {
    return kAsyncIteratorPrototype;
  }
  return which >= kGeneratorFunctionPrototype ? kFunctionPrototype : kObjectPrototype;
}

Result<Value> CallFunctionPrototype(Isolate&, Arguments) { return Value::Undefined(); }

JSObject* NewIntrinsic(Isolate& vm, Intrinsic which) {
  JSObject* const parent = *vm.intrinsic(ParentOfIntrinsic(which));
  switch (which) {
    case Intrinsic::kFunctionPrototype:
      return JSFunction::New(
          vm,
          SharedFunction::NewNative(vm, ClosureKind::kBuiltin, CallFunctionPrototype,
                                    vm.empty_string, 0, "Function.prototype"),
          Value::Undefined());
    case Intrinsic::kArrayPrototype:
      return JSArray::NewWithPrototype(vm, parent);
    case Intrinsic::kStringPrototype:
      return WrapPrimitive(vm, vm.empty_string, parent);
    case Intrinsic::kNumberPrototype:
      return WrapPrimitive(vm, Value::Int32(0), parent);
    case Intrinsic::kBooleanPrototype:
      return WrapPrimitive(vm, Value::Boolean(false), parent);
    default:
      return NewObject<PlainObject>(vm, parent);
  }
}

void CreateIntrinsics(Isolate& vm) {
  JSObject* const object_prototype = NewObject<PlainObject>(vm, nullptr);
  vm.SetIntrinsic(Intrinsic::kObjectPrototype, object_prototype);
  for (auto i = static_cast<size_t>(Intrinsic::kFunctionPrototype);
       i < static_cast<size_t>(Intrinsic::kFirstFunction); ++i) {
    const auto which = static_cast<Intrinsic>(i);
    vm.SetIntrinsic(which, NewIntrinsic(vm, which));
  }
  vm.SetIntrinsic(Intrinsic::kGlobalObject, JSObject::NewGlobal(vm, object_prototype));
}

void InstallGlobalValues(Isolate& vm) {
  Installer global(vm, Intrinsic::kGlobalObject, "");
  global.Property("globalThis", global.target());
  global.Property("undefined", Value::Undefined(), kNoAttributes);
  global.Constant("Infinity", std::numeric_limits<double>::infinity());
  global.Constant("NaN", std::numeric_limits<double>::quiet_NaN());
  vm.SetIntrinsic(Intrinsic::kEval, global.Method("eval", 1, GlobalEval));
}

}  // namespace

void InstallBuiltins(Isolate& vm) {
  CreateIntrinsics(vm);
  InitializeBasicShapes(vm);

  InstallObject(vm);
  InstallObjectPrototype(vm);
  InstallFunction(vm);
  InstallGlobalValues(vm);
  InstallErrors(vm);
  InstallBoolean(vm);
  InstallSymbol(vm);
  InstallNumber(vm);
  InstallMath(vm);
  InstallIterator(vm);
  InstallArrayIterator(vm);
  InstallArray(vm);
  InstallArrayFromAsync(vm);
  InstallArrayMutators(vm);
  InstallString(vm);
  InstallStringHtml(vm);
  InstallStringIterator(vm);
  InstallStringPatterns(vm);
  InstallStringUnicode(vm);
  InstallRegExp(vm);
  InstallRegExpEscape(vm);
  InstallRegExpStatics(vm);
  InstallRegExpStringIterator(vm);
  InstallUri(vm);
  InstallDate(vm);
  InstallArrayBuffer(vm);
  InstallTypedArrays(vm);
  InstallTypedArrayPrototype(vm);
  InstallDataView(vm);
  InstallProxy(vm);
  InstallReflect(vm);
  InstallBigInt(vm);
  InstallJson(vm);
  InstallCollections(vm);
  InstallSetAlgebra(vm);
  InstallWeakRef(vm);
  InstallFinalizationRegistry(vm);
  InstallPromise(vm);
  InstallPromiseCombinators(vm);
  InstallCoroutines(vm);
  InstallAsyncFromSyncIterator(vm);
}

}  // namespace tickvm::js
