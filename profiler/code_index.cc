#include "profiler/code_index.h"

#include <algorithm>

namespace tickvm {

LineEntry CodeIndex::Code::PositionAt(Address offset) {
  if (!lines) lines = info.positions ? info.positions->Decode() : std::vector<LineEntry>();
  const auto after = std::partition_point(
      lines->begin(), lines->end(), [&](const LineEntry& e) { return e.code_offset <= offset; });
  if (after != lines->begin()) return after[-1];
  return {.line = info.function->line, .column = info.function->column};
}

void CodeIndex::OnLibraryLoaded(const SharedLibrary& library) {
  ++version_;
  symbolizer_.AddLibrary(library);
}

void CodeIndex::OnCodeCreated(AddressRange range, const CodeInfo& info) {
  code_.Add(range, {.info = info, .serial = ++version_, .lines = std::nullopt});
}

void CodeIndex::OnCodeMoved(Address from, Address to) {
  ++version_;
  code_.Move(from, to);
}

void CodeIndex::OnCodeDeleted(Address start) {
  ++version_;
  code_.Remove(start);
}

}  // namespace tickvm
