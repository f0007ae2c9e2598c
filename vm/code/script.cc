#include "vm/code/script.h"

#include <absl/strings/str_format.h>

#include <atomic>
#include <utility>

#include "profiler/io/sources.h"
#include "vm/base/utf.h"

namespace tickvm::js {
namespace {

std::shared_ptr<const ScriptInfo> NewScriptInfo(std::string url, std::string utf8) {
  static std::atomic<uint32_t> last_id = 0;
  if (url.empty()) {
    url = absl::StrFormat("<anonymous-%08x>", exporter::SourceChecksum(utf8));
  }
  return std::make_shared<ScriptInfo>(ScriptInfo{++last_id, std::move(url), std::move(utf8)});
}

template <typename Units>
bool IsAsciiText(const Units& units) {
  uint32_t seen = 0;
  for (const auto unit : units) seen |= static_cast<uint32_t>(unit);
  return seen < 0x80;
}

}  // namespace

Script::Script(std::string url, std::string utf8) : url_(url) {
  can_decode_again_ = !IsAsciiText(utf8);
  info_ = NewScriptInfo(std::move(url), std::move(utf8));
}

Script::Script(std::string url, StringView text) : url_(url) {
  std::string utf8;
  text.Visit([&](auto units) {
    if (IsAsciiText(units)) {
      utf8.assign(units.begin(), units.end());
      return;
    }
    utf16_.assign(units.begin(), units.end());
    utf8 = Utf16ToUtf8(utf16_);
    utf8.shrink_to_fit();
  });
  info_ = NewScriptInfo(std::move(url), std::move(utf8));
}

void Script::ReleaseDecodedText() const {
  if (can_decode_again_) std::u16string().swap(utf16_);
}

StringView Script::text() const {
  if (can_decode_again_ && utf16_.empty()) utf16_ = Utf8ToUtf16(info_->source);
  if (!utf16_.empty()) return {utf16_.data(), static_cast<uint32_t>(utf16_.size()), true};
  return {info_->source.data(), static_cast<uint32_t>(info_->source.size()), false};
}

const LineTable& Script::Lines() const {
  std::call_once(lines_built_, [this] { lines_.emplace(info_->source); });
  return *lines_;
}

SourceLocation Script::Locate(uint32_t offset) const { return Lines().Locate(offset); }

StringView Script::LineText(int line) const {
  const StringView all = text();
  const uint32_t start = Lines().StartOf(line);
  uint32_t end = start;
  while (end < all.length && !EndsLine(all[end])) ++end;
  return all.Sub(start, end - start);
}

}  // namespace tickvm::js
