// Short names for where code comes from: its file and its package. Paths may be Windows's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tickvm/profile.h"

namespace tickvm {

// What follows the last slash or backslash.
std::string_view FileNameOf(std::string_view url);

// For each ScriptId, the shortest end of its path that no other URL in the profile shares, such as
// "main.js", or "express/index.js" beside "debug/index.js". Node's own keep their URLs.
std::vector<std::string> ShortFileNames(const Profile& profile);

// Whether the VM or Node's library provides it.
bool IsBuiltIn(const Profile& profile, const Profile::Function& function);

// The npm package of a script under node_modules, "(node)" for Node's own, the host of a script
// from the web, and else "(application)". A C++ function has its library, a built-in
// "(built-ins)", and a frame such as "(idle)" its own name.
std::string PackageOf(const Profile& profile, const Profile::Function& function);

}  // namespace tickvm
