// What lies at each address of the profiled process, at the present point of its stream or log: the
// VM's code, or a native library and its symbols. Profiles, the report and --preprocess all name
// addresses through this, and differ only in the `Code` that they keep for each piece of code.
//
// Not thread-safe. What a lookup returns is valid until the next change.

#pragma once

#include <cstdint>
#include <utility>

#include "profiler/stream/code_map.h"
#include "profiler/stream/stream.h"
#include "profiler/symbols/symbolizer.h"

namespace tickvm {

// What names an address where the VM's code lies inside a library, as V8's built-ins do.
enum class Overlap : uint8_t {
  kCodeWins,
  kLibraryWins,  // As in Node's processor.
};

template <typename Code>
class AddressSpace {
 public:
  using Entry = typename CodeMap<Code>::Entry;

  // At most one of the two is set.
  struct Place {
    Code* code = nullptr;
    const NativeCode* native = nullptr;
    Address offset = 0;  // From the start of that.
  };

  AddressSpace(SymbolizerOptions symbols, Overlap overlap)
      : overlap_(overlap), symbolizer_(std::move(symbols)) {}

  void AddLibrary(const SharedLibrary& library) {
    symbolizer_.AddLibrary(library);
    if (overlap_ == Overlap::kLibraryWins) code_.Evict(library.range);
  }

  void Add(AddressRange range, Code code) {
    const bool is_hidden = overlap_ == Overlap::kLibraryWins && InLibrary(range.start);
    (is_hidden ? hidden_code_ : code_).Add(range, std::move(code));
  }

  void Move(Address from, Address to) { events_for_unknown_code_ += !code_.Move(from, to); }
  void Remove(Address start) { events_for_unknown_code_ += !code_.Remove(start); }

  // This may have to read a library's symbols. The lookups below never do.
  Place Find(Address address) {
    if (Entry* entry = code_.Find(address))
      return {&entry->code, nullptr, address - entry->range.start};
    const Symbolizer::Match match = symbolizer_.Find(address);
    return {nullptr, match.code, match.offset};
  }

  Entry* FindCode(Address address) { return code_.Find(address); }
  Entry* FindCodeStart(Address start) { return code_.FindStart(start); }
  // Code that a library won over.
  Entry* FindHiddenCode(Address address) { return hidden_code_.Find(address); }
  bool InLibrary(Address address) { return symbolizer_.InLibrary(address); }

  Symbolizer& symbolizer() { return symbolizer_; }
  uint64_t events_for_unknown_code() const { return events_for_unknown_code_; }

 private:
  Overlap overlap_;
  CodeMap<Code> code_;
  CodeMap<Code> hidden_code_;
  Symbolizer symbolizer_;
  uint64_t events_for_unknown_code_ = 0;
};

}  // namespace tickvm
