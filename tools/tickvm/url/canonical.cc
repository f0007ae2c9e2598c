#include "tools/tickvm/url/canonical.h"

#include <cstdint>

#include "absl/strings/ascii.h"
#include "tools/tickvm/url/percent.h"

namespace shell {
namespace {

constexpr ByteSet kEndsPlainHost = kFormSet.With("*ABCDEFGHIJKLMNOPQRSTUVWXYZ");
constexpr ByteSet kEndsPlainSegment = kPathSet.With("/\\");

uint32_t SkipUntil(const ByteSet& set, std::string_view text, uint32_t i) {
  while (i < text.size() && !set.Has(text[i])) ++i;
  return i;
}

}  // namespace

std::optional<UrlOffsets> LocateIfCanonical(std::string_view text) {
  const uint32_t host_start = text.starts_with("https://")  ? 8
                              : text.starts_with("http://") ? 7
                                                            : 0;
  if (host_start == 0) return std::nullopt;
  const auto is_at = [text](uint32_t i, char byte) { return i < text.size() && text[i] == byte; };

  const uint32_t host_end = SkipUntil(kEndsPlainHost, text, host_start);
  const std::string_view host = text.substr(host_start, host_end - host_start);
  const std::string_view last_label = host.substr(host.rfind('.') + 1);
  // An address may need to be rewritten.
  if (!is_at(host_end, '/') || last_label.empty() || absl::ascii_isdigit(last_label[0])) {
    return std::nullopt;
  }

  uint32_t query_start = host_end;
  while (is_at(query_start, '/')) {
    // It may be "." or "..".
    if (is_at(query_start + 1, '.') || is_at(query_start + 1, '%')) return std::nullopt;
    query_start = SkipUntil(kEndsPlainSegment, text, query_start + 1);
  }
  const uint32_t fragment_start =
      is_at(query_start, '?') ? SkipUntil(kSpecialQuerySet, text, query_start) : query_start;
  const uint32_t end =
      is_at(fragment_start, '#') ? SkipUntil(kFragmentSet, text, fragment_start) : fragment_start;
  if (end != text.size()) return std::nullopt;
  return UrlOffsets{host_start - 2, host_start, host_start,  host_end,
                    host_end,       host_end,   query_start, fragment_start};
}

}  // namespace shell
