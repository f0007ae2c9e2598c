// How V8's JSON formats name a function.
#pragma once

#include <string>

#include "profiler/io/files.h"
#include "profiler/io/json.h"
#include "profiler/model/ids.h"
#include "tickvm/profile.h"

namespace tickvm::exporter {

inline std::string CallFrameJson(const Profile& profile, const Profile::Function& function) {
  return JsonObjectText([&](JsonWriter& json) {
    json.Field("functionName", function.name);
    json.Field("scriptId", std::to_string(IndexOf(function.script)));
    json.Field("url", UrlOfPath(profile[function.script].url));
    json.Field("lineNumber", function.line - 1);
    json.Field("columnNumber", function.column - 1);
  });
}

}  // namespace tickvm::exporter
