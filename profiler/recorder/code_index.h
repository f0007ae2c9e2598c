// All that is known about the address space at the present point of the stream: the VM's code and
// the native libraries. One index serves any number of ProfileRecorders.
//
// Not thread-safe.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "profiler/recorder/address_space.h"
#include "profiler/stream/code_positions.h"
#include "profiler/stream/stream.h"
#include "profiler/symbols/symbolizer.h"

namespace tickvm {

class CodeIndex final : public StreamSink {
 public:
  struct Code {
    CodeInfo info;
    uint64_t serial = 0;  // Survives moves and is never used again.
    std::unique_ptr<const CodePositions> decoded{};

    const CodePositions& Positions();
  };

  explicit CodeIndex(SymbolizerOptions options = {})
      : space_(std::move(options), Overlap::kCodeWins) {}

  void OnLibraryLoaded(const SharedLibrary& library) override;
  void OnCodeCreated(AddressRange range, const CodeInfo& info) override;
  void OnCodeMoved(Address from, Address to) override;
  void OnCodeDeleted(Address start) override;

  // The source of a native instruction, as offset 0. Null without debug information.
  const CodePositions* NativeSource(const NativeCode& code, Address address, Address offset);

  // For lookups. Changes must come as the events above.
  AddressSpace<Code>& space() { return space_; }

  // Changes whenever some address may have changed its meaning.
  uint64_t version() const { return version_; }

 private:
  AddressSpace<Code> space_;
  // By function and offset, which outlast the place where a library is loaded.
  absl::node_hash_map<std::pair<const NativeCode*, Address>, std::optional<CodePositions>> sources_;
  uint64_t version_ = 0;
};

}  // namespace tickvm
