#include "tools/tickvm/url/host.h"

#include <arpa/inet.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/tickvm/text/utf8.h"
#include "tools/tickvm/url/percent.h"

namespace shell {
namespace {

constexpr std::string_view kForbiddenInHost{"\0\t\n\r #/:<>?@[\\]^|", 17};
constexpr ByteSet kForbiddenInDomain = kControlSet.With(kForbiddenInHost).With("%");

const icu::IDNA& Uts46() {
  UErrorCode error = U_ZERO_ERROR;
  static const icu::IDNA* const idna = icu::IDNA::createUTS46Instance(
      UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII |
          UIDNA_NONTRANSITIONAL_TO_UNICODE,
      error);
  return *idna;
}

icu::StringPiece PieceOf(std::string_view text) {
  return {text.data(), static_cast<int32_t>(text.size())};
}

std::optional<std::string> DomainToAscii(std::string domain) {
  if (IsAsciiText(domain)) {
    absl::AsciiStrToLower(&domain);
    return domain;
  }
  // The URL Standard checks neither hyphens nor lengths.
  constexpr uint32_t kIgnored = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  std::string ascii;
  icu::StringByteSink<std::string> sink(&ascii);
  icu::IDNAInfo info;
  UErrorCode error = U_ZERO_ERROR;
  Uts46().nameToASCII_UTF8(PieceOf(domain), sink, info, error);
  if (U_FAILURE(error) || (info.getErrors() & ~kIgnored) != 0) return std::nullopt;
  return ascii;
}

// Decimal, octal or hexadecimal. A value too large for an address is given as 2^32.
std::optional<uint64_t> ParseIpv4Number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const int radix = text.starts_with("0x") ? 16 : text[0] == '0' ? 8 : 10;
  uint64_t value = 0;
  for (const char digit : text.substr(radix == 16 ? 2 : 0)) {
    if (!absl::ascii_isxdigit(digit) || DigitValue(digit) >= radix) return std::nullopt;
    value = std::min(value * radix + DigitValue(digit), uint64_t{1} << 32);
  }
  return value;
}

std::optional<std::string> ParseIpv4(std::string_view text) {
  uint64_t address = 0;
  for (int bits = 32;; bits -= 8) {
    const size_t dot = text.find('.');
    const bool is_last = dot == std::string_view::npos;
    // The last number fills all the bytes that are left.
    const std::optional<uint64_t> number = ParseIpv4Number(text.substr(0, dot));
    if (bits == 0 || !number || *number >> (is_last ? bits : 8) != 0) return std::nullopt;
    address |= is_last ? *number : *number << (bits - 8);
    if (is_last) break;
    text.remove_prefix(dot + 1);
  }
  return absl::StrCat(address >> 24, ".", address >> 16 & 255, ".", address >> 8 & 255, ".",
                      address & 255);
}

// inet_ntop would write some addresses with dots, which a URL never does.
std::optional<std::string> ParseIpv6(const std::string& text) {
  constexpr int kPieces = 8;
  uint16_t pieces[kPieces];
  if (text.find('\0') != std::string::npos || inet_pton(AF_INET6, text.c_str(), pieces) != 1)
    return std::nullopt;
  int gap = kPieces;
  int gap_size = 1;
  for (int i = 0, zeros = 0; i < kPieces; ++i) {
    zeros = pieces[i] == 0 ? zeros + 1 : 0;
    if (zeros > gap_size) {
      gap_size = zeros;
      gap = i + 1 - zeros;
    }
  }
  std::string out = "[";
  for (int i = 0; i < kPieces; ++i) {
    if (i == gap) {
      out += i == 0 ? "::" : ":";
      i += gap_size - 1;
    } else {
      absl::StrAppend(&out, absl::Hex(ntohs(pieces[i])), i + 1 < kPieces ? ":" : "");
    }
  }
  return out + "]";
}

}  // namespace

std::optional<std::string> ParseHost(std::string_view text, bool is_special) {
  if (text.starts_with('[')) {
    if (!text.ends_with(']')) return std::nullopt;
    return ParseIpv6(std::string(text.substr(1, text.size() - 2)));
  }
  if (!is_special) {
    if (text.find_first_of(kForbiddenInHost) != std::string_view::npos) return std::nullopt;
    return PercentEncode(text, kControlSet);
  }
  std::optional<std::string> domain = DomainToAscii(PercentDecode(text));
  const auto is_forbidden = [](char byte) { return kForbiddenInDomain.Has(byte); };
  if (!domain || domain->empty() || std::ranges::any_of(*domain, is_forbidden)) return std::nullopt;
  std::string_view labels = *domain;
  if (labels.ends_with('.')) labels.remove_suffix(1);
  const std::string_view last = labels.substr(labels.rfind('.') + 1);
  const bool ends_in_number =
      !last.empty() && (std::ranges::all_of(last, absl::ascii_isdigit) || ParseIpv4Number(last));
  return ends_in_number ? ParseIpv4(labels) : domain;
}

std::string DomainToUnicode(std::string_view domain) {
  std::string unicode;
  icu::StringByteSink<std::string> sink(&unicode);
  icu::IDNAInfo info;
  UErrorCode error = U_ZERO_ERROR;
  Uts46().nameToUnicodeUTF8(PieceOf(domain), sink, info, error);
  return unicode;
}

}  // namespace shell
