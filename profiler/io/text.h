// Names and text as the exporters show them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm::exporter {

// Indexed by FunctionKind.
inline constexpr std::array<std::string_view, 8> kFunctionKindNames = {
    "script", "builtin", "regexp", "native", "gc", "compiler", "idle", "other"};

// Replaces each ill-formed sequence, such as half a surrogate pair, with U+FFFD.
std::string WellFormedUtf8(std::string_view text);

// Well-formed text with a space for each control character: safe on one line of a terminal.
std::string OneLine(std::string_view text);

std::string_view WithoutBom(std::string_view text);

// The name, or "(anonymous)".
std::string_view DisplayName(const Profile::Function& function);

// By FunctionId: "name file.js:12" for a script's function, else the name; on one line. Files of
// one name have as much of their path as tells them apart.
std::vector<std::string> NamesWithPlaces(const Profile& profile);

// Takes ":line:column" from the end of the name that an engine gives to a place.
std::optional<LineEntry> TakeLineAndColumn(std::string_view& name);

// Splits at the line endings of ECMAScript. The first line is at index 1.
std::vector<std::string_view> SplitSourceLines(std::string_view source);

}  // namespace tickvm::exporter
