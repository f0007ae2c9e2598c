// The text of one script, module or eval. It is immutable and off the heap, so that the profiler
// can read it on its own thread, and after the VM has gone.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "profiler/text/line_table.h"
#include "tickvm/profiler_types.h"
#include "vm/objects/string.h"

namespace tickvm::js {

// In UTF-16 code units from the start of the script.
struct SourceRange {
  uint32_t start;
  uint32_t end;
};

class Script {
 public:
  // `url` is a path, a URL, or empty.
  Script(std::string url, std::string utf8);
  Script(std::string url, StringView text);

  const std::string& url() const { return url_; }
  // These two are for the VM's thread. The view lasts until the second is called.
  StringView text() const;
  // Frees the copy in UTF-16 that text which is not ASCII needs, until it is needed again.
  void ReleaseDecodedText() const;
  SourceLocation Locate(uint32_t offset) const;
  // Without its terminator.
  StringView LineText(int line) const;
  // For profiles. There a script with no URL is named after its text, so that it has the same name
  // in every run and another than other scripts.
  const std::shared_ptr<const ScriptInfo>& info() const { return info_; }

 private:
  const LineTable& Lines() const;

  std::string url_;
  std::shared_ptr<const ScriptInfo> info_;
  // Empty for ASCII text, which `info_` already holds.
  mutable std::u16string utf16_;
  // Not so for text from a script, which may have lone surrogates that UTF-8 cannot keep.
  bool can_decode_again_ = false;
  mutable std::once_flag lines_built_;
  mutable std::optional<LineTable> lines_;
};

}  // namespace tickvm::js
