// The parser behind URL, and the codec behind URLSearchParams.
#include "tools/tickvm/url/url.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "tools/tickvm/bindings/binding.h"
#include "tools/tickvm/text/encodings.h"
#include "tools/tickvm/url/canonical.h"
#include "tools/tickvm/url/host.h"
#include "tools/tickvm/url/percent.h"

namespace shell {
namespace {

std::optional<Url> UrlOf(const Value& text, const Url* base) {
  std::string storage;
  return Url::Parse(Utf8OrBytesOf(text, storage), base);
}

void ExportOffsets(const UrlOffsets& offsets, Bytes out) {
  if (out.size() >= sizeof(offsets)) std::memcpy(out.data(), &offsets, sizeof(offsets));
}

// Gives the URL's text, and puts its UrlOffsets into `out`.
absl::StatusOr<Value> ExportUrl(Vm& vm, const Url& url, Bytes out) {
  UrlOffsets offsets{};
  const std::string href = url.Write(offsets);
  ExportOffsets(offsets, out);
  return NewStringOfUnits(vm, href);
}

absl::StatusOr<Value> ParseUrl(Vm& vm, const Value& text, const Value& base_text, Bytes out) {
  if (base_text.IsUndefined()) {
    std::string storage;
    if (const std::optional<UrlOffsets> offsets = LocateIfCanonical(Utf8OrBytesOf(text, storage))) {
      ExportOffsets(*offsets, out);
      return text;
    }
  }
  const std::optional<Url> base =
      base_text.IsUndefined() ? std::nullopt : UrlOf(base_text, nullptr);
  if (!base && !base_text.IsUndefined()) return Value();
  const std::optional<Url> url = UrlOf(text, base ? &*base : nullptr);
  return url ? ExportUrl(vm, *url, out) : Value();
}

absl::StatusOr<Value> ChangeUrl(Vm& vm, const Value& href, UrlPart part, const std::string& value,
                                Bytes out) {
  std::optional<Url> url = UrlOf(href, nullptr);
  if (!url) return Value();
  url->Set(part, value);
  return ExportUrl(vm, *url, out);
}

// Gives each name and then its value.
absl::StatusOr<Value> ParseForm(Vm& vm, std::string text) {
  std::replace(text.begin(), text.end(), '+', ' ');
  std::vector<Value> list;
  list.reserve(2 * (std::ranges::count(text, '&') + 1));
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find('&'));
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
    if (pair.empty()) continue;
    const size_t equals = std::min(pair.find('='), pair.size());
    for (const std::string_view part :
         {pair.substr(0, equals), pair.substr(std::min(equals + 1, pair.size()))}) {
      list.push_back(TICKVM_TRY(NewDecodedString(vm, PercentDecode(part), Encoding::kUtf8)));
    }
  }
  return vm.NewArray(list);
}

std::string EncodeFormText(std::string_view text) {
  std::string out;
  for (size_t space = text.find(' '); space != std::string_view::npos; space = text.find(' ')) {
    AppendEncoded(out, text.substr(0, space), kFormSet);
    out += '+';
    text.remove_prefix(space + 1);
  }
  AppendEncoded(out, text, kFormSet);
  return out;
}

}  // namespace

void BindUrl(Binding& binding) {
  binding.Add("parse", ParseUrl);
  binding.Add("change", ChangeUrl);
  binding.Add("parseForm", ParseForm);
  binding.Add("encodeForm", [](const std::string& text) { return EncodeFormText(text); });
  binding.Add("decode", [](Vm& vm, const std::string& text) {
    return NewDecodedString(vm, PercentDecode(text), Encoding::kUtf8);
  });
  binding.Add("toAscii",
              [](const std::string& domain) { return ParseHost(domain, /*is_special=*/true); });
  binding.Add("toUnicode", [](const std::string& domain) { return DomainToUnicode(domain); });
}

}  // namespace shell
