// Takes the comma-separated fields of one record from left to right.
//
// A missing or malformed field yields a zero value and is remembered, so a parser takes all its
// fields and then asks ok() once.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "log/text.h"
#include "tickvm/profiler_types.h"

namespace tickvm {

class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(line) {}

  bool ok() const { return error_.empty(); }
  const std::string& error() const { return error_; }
  bool more() const { return !ended_ && ok(); }

  std::string_view Raw();
  EscapedText Text() { return {Raw()}; }
  std::string_view Rest();  // All remaining fields, with their commas.

  // Numbers are decimal or 0x hex.
  uint64_t Unsigned(uint64_t max = UINT64_MAX);
  int64_t Signed();
  AddressRange Range(Address start, Address end);

  template <typename Enum>
  Enum Enumerator(int count) {
    return static_cast<Enum>(Unsigned(count - 1));
  }

  // Appends all remaining fields to `stack`. One with a sign is relative to the last such, or at
  // first to `pc`. Returns whether V8's "overflow" mark was among them.
  bool Stack(Address pc, std::vector<Address>& stack);

  void Fail(std::string_view problem, std::string_view field);

 private:
  void TakeHexFrames(std::vector<Address>& stack);

  std::string_view rest_;
  bool ended_ = false;
  std::string error_;
};

}  // namespace tickvm
