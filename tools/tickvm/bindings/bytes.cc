// What Buffer does with its bytes.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/text/encodings.h"
#include "tools/tickvm/text/utf8.h"

namespace shell {
namespace {

CodeUnits UnitsOrNone(const Value& text) { return UnitsOf(text).value_or(std::string_view()); }

// The match nearest to `from` in that direction whose position is a multiple of `step`, or -1.
int64_t FindBytes(Bytes bytes, Bytes wanted, size_t from, bool is_forward, size_t step) {
  const std::string_view text = TextOf(bytes);
  while (from <= text.size()) {
    size_t found = std::string_view::npos;
    if (!is_forward) {
      found = text.rfind(TextOf(wanted), from);
    } else if (const void* match =
                   memmem(text.data() + from, text.size() - from, wanted.data(), wanted.size())) {
      found = static_cast<const char*>(match) - text.data();
    }
    if (found == std::string_view::npos) break;
    if (found % step == 0) return static_cast<int64_t>(found);
    from = is_forward ? found + 1 : found - 1;
  }
  return -1;
}

}  // namespace

void BindBytes(Binding& binding) {
  binding.Add("utf8Length", [](const Value& text) { return Utf8LengthOf(UnitsOrNone(text)); });
  binding.Add("write",
              [](Bytes bytes, const Value& text, size_t start, size_t end, Encoding encoding) {
                return WriteEncoded(UnitsOrNone(text), encoding, Clamp(bytes, start, end));
              });
  binding.Add("read", [](Vm& vm, Bytes bytes, size_t start, size_t end, Encoding encoding) {
    return NewDecodedString(vm, TextOf(Clamp(bytes, start, end)), encoding);
  });
  binding.Add("readAll", [](Vm& vm, Bytes bytes, Encoding encoding) {
    return NewDecodedString(vm, TextOf(bytes), encoding);
  });
  binding.Add("compare", [](Bytes first, Bytes second) {
    return std::clamp(TextOf(first).compare(TextOf(second)), -1, 1);
  });
  binding.Add("copy", [](Bytes source, size_t start, size_t end, Bytes target, size_t offset) {
    source = Clamp(source, start, end);
    target = Clamp(target, offset, offset + source.size());
    if (!target.empty()) std::memmove(target.data(), source.data(), target.size());
    return target.size();
  });
  binding.Add("find", FindBytes);
  binding.Add("findByte", [](Bytes bytes, uint8_t byte, size_t from, bool is_forward) {
    const auto wanted = static_cast<char>(byte);
    return static_cast<int64_t>(is_forward ? TextOf(bytes).find(wanted, from)
                                           : TextOf(bytes).rfind(wanted, from));
  });
  binding.Add("isAscii", [](Bytes bytes) { return IsAsciiText(TextOf(bytes)); });
  binding.Add("isUtf8", [](Bytes bytes) { return IsUtf8Text(TextOf(bytes)); });
}

}  // namespace shell
