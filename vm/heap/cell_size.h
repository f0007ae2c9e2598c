// What the collector must know of a cell: how large it is, and whether it holds references.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "vm/heap/fixed_array.h"
#include "vm/heap/primitive_cells.h"

namespace tickvm::js {

inline Cell MakeHeader(ShapeId shape, CellType type, uint8_t flags, size_t bytes) {
  const size_t words = bytes / kWordSize;
  return {shape, type, flags,
          words < Cell::kVariableSize ? static_cast<uint16_t>(words) : Cell::kVariableSize};
}

constexpr size_t SequentialStringSize(size_t length, bool two_byte) {
  return sizeof(StringCell) + (((length << two_byte) + kWordSize - 1) & ~(kWordSize - 1));
}

constexpr size_t BigIntSize(size_t digit_count) {
  return sizeof(BigIntCell) + digit_count * kWordSize;
}

inline size_t SizeOfCell(const Cell& cell) {
  if (cell.size_in_words != Cell::kVariableSize) [[likely]] {
    return cell.size_in_words * kWordSize;
  }
  if (cell.type == CellType::kString) {
    const auto& string = static_cast<const StringCell&>(cell);
    return SequentialStringSize(string.length, string.two_byte());
  }
  if (cell.type == CellType::kBigInt) {
    return BigIntSize(static_cast<const BigIntCell&>(cell).digit_count);
  }
  return FixedArray::SizeFor(static_cast<const FixedArray&>(cell).length);
}

// Whether its words are units or digits, which may look like references and are none.
inline bool HoldsRawData(const Cell& cell) {
  return cell.type == CellType::kString
             ? (cell.flags & (StringCell::kRope | StringCell::kSlice)) == 0
             : cell.type == CellType::kBigInt;
}

// The words after the header.
inline std::span<Value> BodyOf(Cell* cell, size_t bytes) {
  return {reinterpret_cast<Value*>(cell + 1), bytes / kWordSize - 1};
}

}  // namespace tickvm::js
