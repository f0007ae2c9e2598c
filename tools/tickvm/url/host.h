// The host of a URL: a domain, an IP address, or opaque text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shell {

// The host as a URL writes it, or nothing if it is not valid. `is_special` is for the schemes,
// such as http, whose hosts are domains.
std::optional<std::string> ParseHost(std::string_view text, bool is_special);

// With each Punycode label decoded.
std::string DomainToUnicode(std::string_view domain);

}  // namespace shell
