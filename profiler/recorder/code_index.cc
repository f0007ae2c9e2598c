#include "profiler/recorder/code_index.h"

namespace tickvm {

const CodePositions& CodeIndex::Code::Positions() {
  if (!decoded) decoded = std::make_unique<CodePositions>(info);
  return *decoded;
}

void CodeIndex::OnLibraryLoaded(const SharedLibrary& library) {
  ++version_;
  symbolizer_.AddLibrary(library);
}

void CodeIndex::OnCodeCreated(AddressRange range, const CodeInfo& info) {
  code_.Add(range, {.info = info, .serial = ++version_});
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
