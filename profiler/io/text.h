// Names and text as the exporters show them.
#pragma once

#include <array>
#include <string>
#include <string_view>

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

// "name file.js:12" for a script's function, else the name; on one line.
std::string NameWithPlace(const Profile& profile, FunctionId id);

// What follows the last slash.
std::string_view FileNameOf(std::string_view url);

}  // namespace tickvm::exporter
