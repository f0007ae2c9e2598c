// All that is known about the address space at the present point of the stream: the VM's code and
// the native libraries. One index serves any number of ProfileRecorders.
//
// Not thread-safe.

#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "profiler/stream/code_map.h"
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
  using Entry = CodeMap<Code>::Entry;

  explicit CodeIndex(SymbolizerOptions options = {}) : symbolizer_(std::move(options)) {}

  void OnLibraryLoaded(const SharedLibrary& library) override;
  void OnCodeCreated(AddressRange range, const CodeInfo& info) override;
  void OnCodeMoved(Address from, Address to) override;
  void OnCodeDeleted(Address start) override;

  // Ask for the VM's code first: it may lie inside a library. An entry is valid until the next
  // event.
  Entry* FindCode(Address address) { return code_.Find(address); }
  bool IsNative(Address address) { return symbolizer_.InLibrary(address); }
  // Unlike IsNative, this may have to read the library's symbols.
  const NativeCode* FindNative(Address address) { return symbolizer_.Find(address).code; }

  // Changes whenever some address may have changed its meaning.
  uint64_t version() const { return version_; }

 private:
  CodeMap<Code> code_;
  Symbolizer symbolizer_;
  uint64_t version_ = 0;
};

}  // namespace tickvm
