#include "tools/tickvm/url/url.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "tools/tickvm/url/host.h"
#include "tools/tickvm/url/percent.h"

namespace shell {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool IsTabOrNewline(char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; }

std::string_view WithoutTabsAndNewlines(std::string_view text, std::string& storage) {
  if (std::ranges::none_of(text, IsTabOrNewline)) return text;
  storage = text;
  std::erase_if(storage, IsTabOrNewline);
  return storage;
}

// Cuts `text` at the first `separator`, and gives what followed that.
std::optional<std::string_view> CutAt(std::string_view& text, char separator) {
  const size_t at = text.find(separator);
  if (at == kNowhere) return std::nullopt;
  const std::string_view rest = text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

// The same for the colon before a port, which is not one inside an IPv6 address.
std::optional<std::string_view> CutPort(std::string_view& host) {
  const size_t colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
  if (colon == kNowhere) return std::nullopt;
  const std::string_view port = host.substr(colon + 1);
  host = host.substr(0, colon);
  return port;
}

// Takes a scheme and its colon off the front of `text`, if they are there.
std::optional<std::string> TakeScheme(std::string_view& text) {
  if (text.empty() || !absl::ascii_isalpha(text[0])) return std::nullopt;
  const auto* const end = std::find_if_not(text.begin(), text.end(), [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '+' || byte == '-' || byte == '.';
  });
  if (end == text.end() || *end != ':') return std::nullopt;
  std::string scheme(text.begin(), end);
  absl::AsciiStrToLower(&scheme);
  text.remove_prefix(scheme.size() + 1);
  return scheme;
}

std::string_view LeadingDigits(std::string_view text) {
  return text.substr(0, text.find_first_not_of("0123456789"));
}

bool IsDriveLetter(std::string_view segment) {
  return segment.size() == 2 && absl::ascii_isalpha(segment[0]) &&
         (segment[1] == ':' || segment[1] == '|');
}

bool StartsWithDriveLetter(std::string_view text) {
  return IsDriveLetter(text.substr(0, text.find_first_of("/\\")));
}

// 1 for "." and 2 for "..", however they are escaped. Otherwise 0.
int CountDots(std::string_view segment) {
  constexpr size_t kLongest = sizeof("%2e%2e") - 1;
  if (segment.size() > kLongest || !(segment.starts_with('.') || segment.starts_with('%')))
    return 0;
  const std::string plain = PercentDecode(segment);
  return plain == "." ? 1 : plain == ".." ? 2 : 0;
}

}  // namespace

bool Url::StartsWithSlashes(std::string_view text, size_t count) const {
  return text.size() >= count && IsSlash(text[0]) && IsSlash(text[count - 1]);
}

size_t Url::FindSlash(std::string_view text) const {
  return std::ranges::find_if(text, [this](char byte) { return IsSlash(byte); }) - text.begin();
}

void Url::SetScheme(std::string scheme) {
  static constexpr std::pair<std::string_view, uint16_t> kDefaultPorts[] = {
      {"https", 443}, {"http", 80}, {"wss", 443}, {"ws", 80}, {"ftp", 21}};
  scheme_ = std::move(scheme);
  default_port_.reset();
  for (const auto& [name, port] : kDefaultPorts) {
    if (name == scheme_) default_port_ = port;
  }
  is_special_ = default_port_ || is_file();
}

bool Url::SetHostName(std::string_view text) {
  std::optional<std::string> host = is_file() && text.empty() ? "" : ParseHost(text, is_special_);
  if (!host) return false;
  host_ = is_file() && host == "localhost" ? "" : *std::move(host);
  return true;
}

bool Url::SetPort(std::string_view digits) {
  uint32_t port = 0;
  for (const char digit : digits) {
    port = 10 * port + (digit - '0');
    if (!absl::ascii_isdigit(digit) || port > UINT16_MAX) return false;
  }
  port_ = digits.empty() || port == default_port_ ? std::nullopt : std::optional<uint16_t>(port);
  return true;
}

void Url::SetQuery(std::string_view text) {
  query_ = PercentEncode(text, is_special_ ? kSpecialQuerySet : kQuerySet);
}

void Url::RemoveLastSegment() {
  if (path_.empty() || (is_file() && IsDriveLetter(std::string_view(path_).substr(1)))) return;
  path_.resize(path_.rfind('/'));
}

void Url::AppendSegments(std::string_view text) {
  path_.reserve(path_.size() + text.size() + 1);
  for (bool is_last = false; !is_last;) {
    const std::string_view segment = text.substr(0, FindSlash(text));
    is_last = segment.size() == text.size();
    if (!is_last) text.remove_prefix(segment.size() + 1);
    const int dots = CountDots(segment);
    if (dots == 2) RemoveLastSegment();
    if (dots == 0 && path_.empty() && is_file() && IsDriveLetter(segment)) {
      path_ = {'/', segment[0], ':'};
    } else if (dots == 0 || is_last) {
      path_ += '/';
      if (dots == 0) AppendEncoded(path_, segment, kPathSet);
    }
  }
}

void Url::SetAbsolutePath(std::string_view text) {
  path_.clear();
  if (is_special_ || !text.empty()) AppendSegments(text.substr(StartsWithSlashes(text, 1) ? 1 : 0));
}

void Url::ParseOpaquePath(std::string_view text, bool has_suffix) {
  has_opaque_path_ = true;
  path_ = PercentEncode(text, kControlSet);
  // So that the path survives if the query and the fragment are removed.
  if (has_suffix && path_.ends_with(' ')) path_.replace(path_.size() - 1, 1, "%20");
}

void Url::ParseRelativePath(std::string_view text, const Url& base) {
  path_ = base.path_;
  if (text.empty()) {
    query_ = base.query_;
    return;
  }
  RemoveLastSegment();
  if (is_file() && StartsWithDriveLetter(text)) path_.clear();
  AppendSegments(text);
}

bool Url::ParseAuthorityAndPath(std::string_view text) {
  std::string_view host = text.substr(0, FindSlash(text));
  SetAbsolutePath(text.substr(host.size()));
  const size_t at = host.rfind('@');
  if (at != kNowhere) {
    std::string_view username = host.substr(0, at);
    password_ = PercentEncode(CutAt(username, ':').value_or(""), kUserinfoSet);
    username_ = PercentEncode(username, kUserinfoSet);
    host.remove_prefix(at + 1);
  }
  const std::optional<std::string_view> port = CutPort(host);
  if (host.empty() && (port || at != kNowhere)) return false;
  return SetHostName(host) && SetPort(port.value_or(""));
}

bool Url::ParseFile(std::string_view text, const Url* base) {
  host_ = "";
  if (StartsWithSlashes(text, 2)) {
    text.remove_prefix(2);
    const std::string_view host =
        StartsWithDriveLetter(text) ? "" : text.substr(0, FindSlash(text));
    SetAbsolutePath(text.substr(host.size()));
    return SetHostName(host);
  }
  if (base == nullptr) {
    SetAbsolutePath(text);
    return true;
  }
  host_ = base->host_;
  if (StartsWithSlashes(text, 1)) {
    const bool keeps_drive = !StartsWithDriveLetter(text.substr(1)) &&
                             StartsWithDriveLetter(std::string_view(base->path_).substr(1));
    if (keeps_drive) path_ = base->path_.substr(0, 3);
    AppendSegments(text.substr(1));
  } else {
    ParseRelativePath(text, *base);
  }
  return true;
}

// `base` is null unless the text is relative to it.
bool Url::ParseHierarchy(std::string_view text, const Url* base) {
  if (is_file()) return ParseFile(text, base);
  if (is_special_ && (base == nullptr || StartsWithSlashes(text, 2))) {
    while (StartsWithSlashes(text, 1)) text.remove_prefix(1);
    return ParseAuthorityAndPath(text);
  }
  if (StartsWithSlashes(text, 2)) return ParseAuthorityAndPath(text.substr(2));
  if (base != nullptr) {
    username_ = base->username_;
    password_ = base->password_;
    host_ = base->host_;
    port_ = base->port_;
  }
  if (base == nullptr || StartsWithSlashes(text, 1)) {
    SetAbsolutePath(text);
  } else {
    ParseRelativePath(text, *base);
  }
  return true;
}

std::optional<Url> Url::Parse(std::string_view text, const Url* base) {
  const auto is_blank = [](char byte) { return static_cast<uint8_t>(byte) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  std::string storage;
  text = WithoutTabsAndNewlines(text, storage);
  const std::optional<std::string_view> fragment = CutAt(text, '#');
  const std::optional<std::string_view> query = CutAt(text, '?');

  std::optional<Url> result(std::in_place);
  Url& url = *result;
  if (std::optional<std::string> scheme = TakeScheme(text)) {
    url.SetScheme(*std::move(scheme));
    if (!url.is_special_ && !text.starts_with('/')) {
      url.ParseOpaquePath(text, query || fragment);
    } else {
      const bool is_relative = url.is_special_ && base != nullptr && base->scheme_ == url.scheme_;
      if (!url.ParseHierarchy(text, is_relative ? base : nullptr)) result.reset();
    }
  } else if (base != nullptr && !base->has_opaque_path_) {
    url.SetScheme(base->scheme_);
    if (!url.ParseHierarchy(text, base)) result.reset();
  } else if (base != nullptr && text.empty() && !query && fragment) {
    url = *base;
  } else {
    result.reset();
  }
  if (result && query) url.SetQuery(*query);
  if (result && fragment) url.fragment_ = PercentEncode(*fragment, kFragmentSet);
  return result;
}

void Url::ChangeProtocol(std::string_view value) {
  const std::string with_colon = std::string(value) + ':';
  std::string_view text = with_colon;
  std::optional<std::string> scheme = TakeScheme(text);
  if (!scheme || (is_file() && host_ == "")) return;
  if (scheme == "file" && (!username_.empty() || !password_.empty() || port_)) return;
  Url changed = *this;
  changed.SetScheme(*std::move(scheme));
  if (changed.port_ == changed.default_port_) changed.port_.reset();
  if (changed.is_special_ == is_special_) *this = std::move(changed);
}

void Url::ChangeHost(std::string_view value, bool with_port) {
  std::string_view host = value.substr(0, std::min(FindSlash(value), value.find_first_of("?#")));
  const std::optional<std::string_view> port = is_file() ? std::nullopt : CutPort(host);
  if (has_opaque_path_ || (port && !with_port)) return;
  if (host.empty() && (port || port_ || !username_.empty() || !password_.empty())) return;
  if (SetHostName(host) && port && !LeadingDigits(*port).empty()) SetPort(LeadingDigits(*port));
}

void Url::Set(UrlPart part, std::string_view value) {
  std::string storage;
  const std::string_view text = WithoutTabsAndNewlines(value, storage);
  switch (part) {
    case UrlPart::kProtocol:
      return ChangeProtocol(text);
    case UrlPart::kUsername:
    case UrlPart::kPassword:
      if (can_have_credentials()) {
        (part == UrlPart::kUsername ? username_ : password_) = PercentEncode(value, kUserinfoSet);
      }
      return;
    case UrlPart::kHost:
    case UrlPart::kHostname:
      return ChangeHost(text, part == UrlPart::kHost);
    case UrlPart::kPort:
      if (can_have_credentials() && (value.empty() || !LeadingDigits(text).empty()))
        SetPort(LeadingDigits(text));
      return;
    case UrlPart::kPathname:
      if (!has_opaque_path_) SetAbsolutePath(text.empty() && !host_ ? "/" : text);
      return;
    case UrlPart::kSearch:
      query_.reset();
      if (!value.empty()) SetQuery(text.substr(value.starts_with('?') ? 1 : 0));
      return;
    case UrlPart::kHash:
      fragment_.reset();
      if (!value.empty())
        fragment_ = PercentEncode(text.substr(value.starts_with('#') ? 1 : 0), kFragmentSet);
      return;
  }
}

std::string Url::Write(UrlOffsets& offsets) const {
  std::string out;
  constexpr size_t kUsualRest = 96;
  out.reserve(path_.size() + (query_ ? query_->size() : 0) + kUsualRest);
  const auto here = [&out] { return static_cast<uint32_t>(out.size()); };
  out.append(scheme_) += ':';
  offsets.protocol_end = here();
  if (host_) out.append("//").append(username_);
  offsets.username_end = here();
  if (!password_.empty()) out.append(":").append(password_);
  if (!username_.empty() || !password_.empty()) out += '@';
  offsets.host_start = here();
  if (host_) out += *host_;
  offsets.host_end = here();
  if (port_) out.append(":").append(std::to_string(*port_));
  offsets.port_end = here();
  // Or else the path's first segment would be read as a host.
  if (!host_ && !has_opaque_path_ && path_.starts_with("//")) out += "/.";
  offsets.path_start = here();
  out += path_;
  offsets.query_start = here();
  if (query_) (out += '?') += *query_;
  offsets.fragment_start = here();
  if (fragment_) (out += '#') += *fragment_;
  return out;
}

}  // namespace shell
