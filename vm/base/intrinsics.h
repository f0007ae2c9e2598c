// The built-in objects that the VM itself refers to. Each exists, as a plain object with the right
// prototype, before any built-in is installed; functions are filled in by their installers.
#pragma once

#include <cstddef>

namespace tickvm::js {

enum class Intrinsic {
  kGlobalObject,
  kObjectPrototype,
  kFunctionPrototype,
  kArrayPrototype,
  kStringPrototype,
  kNumberPrototype,
  kBooleanPrototype,
  kSymbolPrototype,
  kBigIntPrototype,
  kDatePrototype,
  kRegExpPrototype,
  kMapPrototype,
  kSetPrototype,
  kWeakMapPrototype,
  kWeakSetPrototype,
  kWeakRefPrototype,
  kPromisePrototype,
  kArrayBufferPrototype,
  kDataViewPrototype,
  kTypedArrayPrototype,
  // In the order of their CellTypes.
  kInt8ArrayPrototype,
  kUint8ArrayPrototype,
  kUint8ClampedArrayPrototype,
  kInt16ArrayPrototype,
  kUint16ArrayPrototype,
  kInt32ArrayPrototype,
  kUint32ArrayPrototype,
  kFloat32ArrayPrototype,
  kFloat64ArrayPrototype,
  kFloat16ArrayPrototype,
  kBigInt64ArrayPrototype,
  kBigUint64ArrayPrototype,
  // In the order of ErrorType.
  kErrorPrototype,
  kEvalErrorPrototype,
  kRangeErrorPrototype,
  kReferenceErrorPrototype,
  kSyntaxErrorPrototype,
  kTypeErrorPrototype,
  kUriErrorPrototype,
  kAggregateErrorPrototype,
  kIteratorPrototype,
  kArrayIteratorPrototype,
  kStringIteratorPrototype,
  kRegExpStringIteratorPrototype,
  kMapIteratorPrototype,
  kSetIteratorPrototype,
  kGeneratorPrototype,
  kAsyncIteratorPrototype,
  kAsyncFromSyncIteratorPrototype,
  kAsyncGeneratorPrototype,
  kGeneratorFunctionPrototype,
  kAsyncFunctionPrototype,
  kAsyncGeneratorFunctionPrototype,

  kFirstFunction,
  kObjectConstructor = kFirstFunction,
  kFunctionConstructor,
  kArrayConstructor,
  kErrorConstructor,
  kRegExpConstructor,
  kPromiseConstructor,
  kArrayBufferConstructor,
  kArrayValues,
  kArrayIteratorNext,
  kFunctionApply,
  kFunctionHasInstance,
  kPromiseThen,
  kRegExpExec,
  kEval,
  kThrowTypeError,

  kCount
};

inline constexpr size_t kIntrinsicCount = static_cast<size_t>(Intrinsic::kCount);

}  // namespace tickvm::js
