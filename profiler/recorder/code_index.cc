#include "profiler/recorder/code_index.h"

namespace tickvm {

const CodePositions& CodeIndex::Code::Positions() {
  if (!decoded) decoded = std::make_unique<CodePositions>(info);
  return *decoded;
}

const CodePositions* CodeIndex::NativeSource(const NativeCode& code, Address address,
                                             Address offset) {
  const auto [known, is_new] = sources_.try_emplace({&code, offset});
  if (is_new) known->second = space_.symbolizer().FindSource(address);
  return known->second ? &*known->second : nullptr;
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
