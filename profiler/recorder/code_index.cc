#include "profiler/recorder/code_index.h"

namespace tickvm {

const CodePositions& CodeIndex::Code::Positions() {
  if (!decoded) decoded = std::make_unique<CodePositions>(info);
  return *decoded;
}

void CodeIndex::OnLibraryLoaded(const SharedLibrary& library) {
  ++version_;
  space_.AddLibrary(library);
}

void CodeIndex::OnCodeCreated(AddressRange range, const CodeInfo& info) {
  space_.Add(range, {.info = info, .serial = ++version_});
}

void CodeIndex::OnCodeMoved(Address from, Address to) {
  ++version_;
  space_.Move(from, to);
}

void CodeIndex::OnCodeDeleted(Address start) {
  ++version_;
  space_.Remove(start);
}

}  // namespace tickvm
