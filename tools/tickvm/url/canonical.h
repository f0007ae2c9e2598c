// Most URLs are written just as the parser would write them. Seeing that takes one pass and no
// copy.
#pragma once

#include <optional>
#include <string_view>

#include "tools/tickvm/url/url.h"

namespace shell {

// The parts of an http or https URL that parsing would leave as it is. Nothing if in any doubt.
std::optional<UrlOffsets> LocateIfCanonical(std::string_view text);

}  // namespace shell
