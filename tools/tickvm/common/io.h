// Whole files, and the standard streams. Nothing is buffered, so a killed run loses no output.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace shell {

// Reads up to the end, or up to 1 GB, which is as long as a string can be. Returns 0 or an errno.
int ReadToEnd(int descriptor, std::string& text);

absl::StatusOr<std::string> ReadFile(const std::string& path);
absl::StatusOr<std::string> ReadStandardInput();

enum class Stream : bool { kOutput, kError };

// These two give Unavailable if the reader of a pipe has gone.
absl::Status WriteDescriptor(int descriptor, std::string_view text);
absl::Status WriteStream(Stream stream, std::string_view text);

// A line from the command itself, on standard error.
void Report(std::string_view message);
void Report(const absl::Status& failure);

}  // namespace shell
