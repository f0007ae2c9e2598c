// The header of everything on the JavaScript heap.
//
// The collector needs no per-class visitor. Strings, symbols, BigInts and native cells aside,
// it takes each word after the header for a reference exactly if it points into this VM's
// reservation. So a field is a Field<T>, a pointer to memory outside the reservation, or one
// 64-bit integer below 2^32 or so. Never a raw double, and never small fields packed in a word.
#pragma once

#include <cstdint>

#include "vm/base/layout.h"

namespace tickvm::js {

class Shape;

enum class CellType : uint8_t {
  kString,
  kSymbol,
  kBigInt,
  kFixedArray,
  kAccessorPair,
  kNative,

  // JSObject and its subclasses.
  kObject,
  kArray,
  kFunction,
  kArguments,
  kError,
  kBooleanWrapper,
  kNumberWrapper,
  kSymbolWrapper,
  kBigIntWrapper,
  kDate,
  kRegExp,
  kMap,
  kSet,
  kWeakMap,
  kWeakSet,
  kWeakRef,
  kFinalizationRegistry,
  kPromise,
  kArrayBuffer,
  kDataView,
  kGenerator,
  kAsyncGenerator,
  kAsyncFromSyncIterator,
  kArrayIterator,
  kStringIterator,
  kRegExpStringIterator,
  kMapIterator,
  kSetIterator,
  kForInIterator,
  kIteratorHelper,
  kIteratorWrapper,
  kCallSite,
  kIntl,
  kHostObject,

  // Exotic for index keys: these keep no dense elements, and have ExoticMethods.
  kMappedArguments,
  kStringWrapper,
  kInt8Array,
  kUint8Array,
  kUint8ClampedArray,
  kInt16Array,
  kUint16Array,
  kInt32Array,
  kUint32Array,
  kFloat32Array,
  kFloat64Array,
  kFloat16Array,  // Machine code reads and writes only the types before this one.
  kBigInt64Array,
  kBigUint64Array,
  // Exotic for every key but private symbols.
  kModuleNamespace,
  kProxy,

  kFirstObject = kObject,
  kFirstExotic = kMappedArguments,
  kFirstTypedArray = kInt8Array,
  kLastTypedArray = kBigUint64Array,
  kFirstFullyExotic = kModuleNamespace,
};

// Identifies a Shape in one 32-bit comparison.
using ShapeId = PinnedOffset;

// A subclass T defines `static bool Matches(const Cell&)`, which serves Value::Is<T>().
struct Cell {
  // `size_in_words` of a cell that holds its own length.
  static constexpr uint16_t kVariableSize = 0xFFFF;
  // In `flags`, for the collector's use. Lower bits belong to the subclass.
  static constexpr uint8_t kMarked = 1 << 7;
  // On an unmarked old object or symbol: the values of some ephemerons wait for it.
  static constexpr uint8_t kAwaitedKey = 1 << 6;

  static bool Matches(const Cell&) { return true; }
  Isolate& isolate() const { return IsolateOf(this); }
  // Objects have a shape, and so do strings, symbols and BigInts: one for each of the three,
  // whose prototype is the wrapper's, so that caches need not tell primitives from objects.
  Shape* shape() const { return PinnedAt<Shape>(isolate(), shape_id); }

  ShapeId shape_id;
  CellType type;
  uint8_t flags;
  // Never zero, which keeps a header from looking like a reference.
  uint16_t size_in_words;
};
static_assert(sizeof(Cell) == kWordSize);

}  // namespace tickvm::js
