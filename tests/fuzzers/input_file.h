// Gives fuzzed bytes to a reader that takes a file.

#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "profiler/io/input_file.h"
#include "tests/fuzzers/fuzzer.h"

namespace tickvm {

inline InputFile InputOf(std::string_view bytes) {
  static const int file = memfd_create("log", 0);
  Require(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the input can be stored");
  return InputFile::Open("/proc/self/fd/" + std::to_string(file)).value();
}

}  // namespace tickvm
