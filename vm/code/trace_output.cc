#include "vm/code/trace_output.h"

#include <absl/strings/str_cat.h>

#include <cstdio>

#include "vm/code/function_source.h"

namespace tickvm::js {

bool TraceOutput::Picks(const std::optional<std::string>& name, const SharedFunction& info) {
  return name && (name->empty() || *name == info.profile_name() || *name == info.name->ToUtf8());
}

void TraceOutput::Print(std::string_view lines) const {
  if (options.print) return options.print(lines);
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::fflush(stdout);
}

std::string NameAndPlace(const SharedFunction& info, uint32_t source_offset) {
  const std::shared_ptr<const Script> script = info.source->script();
  const SourceLocation place = script->Locate(source_offset);
  const std::string name(info.profile_name());
  return absl::StrCat(name.empty() ? "(anonymous)" : name, " ", script->info()->url, ":",
                      place.line, ":", place.column);
}

}  // namespace tickvm::js
