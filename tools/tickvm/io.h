// Whole files, and the standard streams. Nothing is buffered, so a killed run loses no output.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tickvm::shell {

absl::StatusOr<std::string> ReadFile(const std::string& path);
void RemoveByteOrderMark(std::string& text);
// As ReadFile, but without its byte order mark, which JSON does not allow.
absl::StatusOr<std::string> ReadJsonFile(const std::string& path);
absl::StatusOr<std::string> ReadStandardInput();
absl::Status WriteFile(const std::string& path, std::string_view text);

enum class Stream : bool { kOutput, kError };

// Unavailable if the reader of a pipe has gone.
absl::Status WriteStream(Stream stream, std::string_view text);

// A line from the command itself, on standard error.
void Report(std::string_view message);
void Report(const absl::Status& failure);

}  // namespace tickvm::shell
