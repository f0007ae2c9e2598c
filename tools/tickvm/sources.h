// The text of the files under js/, which the build joins into the command: see embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace shell {

struct Source {
  std::string_view id;  // The file's path under js/, without ".js".
  std::string_view text;
};

std::span<const Source> AllSources();

}  // namespace shell
