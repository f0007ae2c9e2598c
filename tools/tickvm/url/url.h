// A URL as the WHATWG's URL Standard defines it: parsing one, changing a part, and writing it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shell {

// Where each part lies in a URL's text. js/internal/web/url.js reads these in order.
struct UrlOffsets {
  uint32_t protocol_end;  // After the colon.
  uint32_t username_end;
  uint32_t host_start;
  uint32_t host_end;
  uint32_t port_end;
  uint32_t path_start;
  uint32_t query_start;     // At the "?". Without one, where it would be.
  uint32_t fragment_start;  // Likewise, at the "#".
};

// js/internal/web/url.js has the same numbers.
enum class UrlPart : uint8_t {
  kProtocol,
  kUsername,
  kPassword,
  kHost,
  kHostname,
  kPort,
  kPathname,
  kSearch,
  kHash
};

class Url {
 public:
  // `text` is UTF-8, and `base` may be null.
  static std::optional<Url> Parse(std::string_view text, const Url* base);

  // Does nothing if the value does not suit the part or this URL.
  void Set(UrlPart part, std::string_view value);
  // Always ASCII.
  std::string Write(UrlOffsets& offsets) const;

 private:
  // Each of these takes the text after the scheme, without the query and the fragment.
  bool ParseHierarchy(std::string_view text, const Url* base);
  bool ParseFile(std::string_view text, const Url* base);
  bool ParseAuthorityAndPath(std::string_view text);
  void ParseRelativePath(std::string_view text, const Url& base);
  void ParseOpaquePath(std::string_view text, bool has_suffix);

  void SetScheme(std::string scheme);
  bool SetHostName(std::string_view text);
  bool SetPort(std::string_view digits);
  void SetAbsolutePath(std::string_view text);
  void AppendSegments(std::string_view text);
  void RemoveLastSegment();
  void ChangeProtocol(std::string_view value);
  void ChangeHost(std::string_view value, bool with_port);
  void SetQuery(std::string_view text);

  bool IsSlash(char byte) const { return byte == '/' || (is_special_ && byte == '\\'); }
  bool StartsWithSlashes(std::string_view text, size_t count) const;
  size_t FindSlash(std::string_view text) const;
  bool is_file() const { return scheme_ == "file"; }
  bool can_have_credentials() const { return host_ && !host_->empty() && !is_file(); }

  std::string scheme_;
  bool is_special_ = false;
  std::optional<uint16_t> default_port_;
  // The rest are percent-encoded.
  std::string username_;
  std::string password_;
  std::optional<std::string> host_;
  std::optional<uint16_t> port_;
  // Unless it is opaque, each segment has a slash before it.
  std::string path_;
  bool has_opaque_path_ = false;
  std::optional<std::string> query_;
  std::optional<std::string> fragment_;
};

}  // namespace shell
