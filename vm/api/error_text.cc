#include "vm/api/error_text.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "vm/objects/names.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/properties.h"

namespace tickvm::internal {

std::string ExceptionText(js::Isolate& vm, js::Value exception) {
  if (exception.HasType(js::CellType::kError)) {
    const js::Value stack = js::ErrorStack(vm, exception.As<js::JSObject>());
    if (stack.IsString()) return stack.As<js::String>()->ToUtf8();
  }
  std::string text = "Uncaught " + js::Describe(vm, exception);
  if (exception.IsObject()) {
    const js::Value message = js::PeekProperty(vm, exception.AsCell(), js::Name<"message">(vm));
    if (message.IsString()) absl::StrAppend(&text, ": ", message.As<js::String>()->ToUtf8());
  }
  return text;
}

std::string SiteText(const js::SyntaxErrorSite& site) {
  // A minified file is one line, of which only this much is shown on either side of the fault.
  constexpr int kContext = 120;
  const int fault_start = site.location.column - 1;
  const int fault_end = fault_start + static_cast<int>(site.length);
  std::string line;
  std::string mark;
  if (fault_start > kContext) {
    line = "...";
    mark = "   ";
  }
  int column = 0;  // Of the next character, in UTF-16 code units.
  bool is_shown = false;
  for (const char byte : site.line_text) {
    const auto bits = static_cast<uint8_t>(byte);
    if ((bits & 0xC0) != 0x80) {
      if (column > fault_start + kContext) {
        line += "...";
        break;
      }
      is_shown = column >= fault_start - kContext;
      if (is_shown && column < fault_start) mark += byte == '\t' ? '\t' : ' ';
      if (column >= fault_start && column < fault_end) mark += '^';
      column += bits >= 0xF0 ? 2 : 1;
    }
    // A control character would be an order to the terminal.
    if (is_shown) line += (bits < ' ' && byte != '\t') || bits == 0x7F ? '?' : byte;
  }
  if (!mark.ends_with('^')) mark += '^';
  return absl::StrCat(site.url.empty() ? "<anonymous>" : site.url, ":", site.location.line, ":",
                      site.location.column, "\n", line, "\n", mark, "\n");
}

}  // namespace tickvm::internal
