// What a host can learn about code before it runs any of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "tickvm/value.h"

namespace tickvm {

class Vm;

enum class SourceKind : uint8_t { kScript, kModule, kFunctionBody };

// Where the first syntax error is, in UTF-16 code units from the start; nothing if there is none.
// The parameters are those of a function body.
absl::StatusOr<std::optional<size_t>> FindSyntaxError(
    Vm& vm, std::string source, SourceKind kind,
    absl::Span<const std::string_view> parameter_names = {});

struct LinkedModule {
  Value exports;  // The namespace object.
  // Whether it or anything that it imports has a top-level `await`. If not, Vm::RunModule gives a
  // promise that has already settled.
  bool awaits = false;
  // Whether it, or something that it imports, is in the middle of being evaluated.
  bool is_running = false;
};

// Loads and links a module and its imports. Vm::RunModule with the same URL then runs them. Both
// ignore `source` if the URL is already known.
absl::StatusOr<LinkedModule> LinkModule(Vm& vm, std::string source, std::string url);

}  // namespace tickvm
