// The part of a record handler that follows code and libraries, for the outputs that must name
// addresses as Node's processor does.

#pragma once

#include <utility>

#include "log/records.h"
#include "profiler/recorder/address_space.h"

namespace tickvm {

template <typename Code>
class NodeNamingHandler : public RecordHandler {
 public:
  void OnLibrary(const SharedLibrary& library) override { space_.AddLibrary(library); }
  void OnCodeMove(Address from, Address to) final { space_.Move(from, to); }
  void OnCodeDelete(Address start) final { space_.Remove(start); }

 protected:
  explicit NodeNamingHandler(SymbolizerOptions symbols)
      : space_(std::move(symbols), Overlap::kLibraryWins) {}

  AddressSpace<Code>& space() { return space_; }

 private:
  AddressSpace<Code> space_;
};

}  // namespace tickvm
