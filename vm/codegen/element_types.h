// What machine code must know of the elements of a typed array that holds numbers.
#pragma once

#include "vm/assembler/operands.h"
#include "vm/base/cell.h"

namespace tickvm::js {

inline Width ElementWidth(CellType type) {
  if (type <= CellType::kUint8ClampedArray) return Width::k8;
  if (type <= CellType::kUint16Array) return Width::k16;
  return type == CellType::kFloat64Array ? Width::k64 : Width::k32;
}

inline bool HoldsFloats(CellType type) {
  return type == CellType::kFloat32Array || type == CellType::kFloat64Array;
}

}  // namespace tickvm::js
