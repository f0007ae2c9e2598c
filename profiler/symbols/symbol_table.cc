#include "profiler/symbols/symbol_table.h"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/strings/str_split.h"

namespace tickvm {
namespace {

// Appends the symbols of `listing` that stand: at each address the first that has a size.
void AppendListing(const SymbolListing& listing, std::vector<Symbol>& kept) {
  for (size_t i = 0; i < listing.size(); ++i) {
    Symbol symbol = listing[i];
    symbol.sized = symbol.range.size() != 0;
    const AddressRange last = kept.empty() ? AddressRange{} : kept.back().range;
    if (symbol.sized) {
      if (last.start == symbol.range.start && !kept.empty()) continue;
    } else {
      if (i + 1 == listing.size()) continue;
      symbol.range.end = listing[i + 1].range.start;
      const bool is_inner_label = last.start <= symbol.range.start && symbol.range.end <= last.end;
      if (symbol.range.size() == 0 || is_inner_label) continue;
    }
    kept.push_back(symbol);
  }
}

// Takes a hex number and the space after it from the front of `line`.
std::optional<Address> TakeHexColumn(std::string_view& line) {
  const char* const end = line.data() + line.size();
  Address value = 0;
  const auto [stop, error] =
      std::from_chars(line.data() + (line.starts_with("0x") ? 2 : 0), end, value, 16);
  if (error != std::errc() || stop == end || *stop != ' ') return std::nullopt;
  line = {stop + 1, end};
  return value;
}

std::optional<Symbol> ParseMapLine(std::string_view line) {
  // nm pads its numbers to the pointer's width. That tells its type letters, some of which are
  // hex digits, from the sizes in a perf map.
  const size_t width = line.find(' ');
  const bool padded = width == 8 || width == 16;
  const auto at_type = [&] { return padded && line.size() > 2 && line[1] == ' '; };

  const std::optional<Address> start = TakeHexColumn(line);
  if (!start) return std::nullopt;
  Address size = 0;
  if (!at_type()) {
    const std::optional<Address> column = TakeHexColumn(line);
    if (!column) return std::nullopt;
    size = *column;
  }
  if (at_type()) {
    if (std::string_view("tTwW").find(line[0]) == std::string_view::npos) return std::nullopt;
    line.remove_prefix(2);
  }
  return Symbol{{*start, *start + size}, line};
}

}  // namespace

void SortAsNmDoes(SymbolListing& listing) {
  std::stable_sort(listing.begin(), listing.end(), [](const Symbol& a, const Symbol& b) {
    if (a.range.start != b.range.start) return a.range.start < b.range.start;
    return WithoutSymbolVersion(a.name) < WithoutSymbolVersion(b.name);
  });
}

SymbolTable::SymbolTable(const std::vector<SymbolListing>& listings,
                         std::shared_ptr<const void> storage)
    : storage_(std::move(storage)) {
  const auto start = [this](uint32_t index) { return listed_[index].range.start; };
  for (const SymbolListing& listing : listings) {
    const size_t first = listed_.size();
    AppendListing(listing, listed_);
    const auto added = by_address_.insert(by_address_.end(), listed_.size() - first, 0);
    std::iota(added, by_address_.end(), first);
    std::inplace_merge(by_address_.begin(), added, by_address_.end(),
                       [&](uint32_t a, uint32_t b) { return start(a) < start(b); });
  }
  by_address_.erase(std::unique(by_address_.begin(), by_address_.end(),
                                [&](uint32_t a, uint32_t b) { return start(a) == start(b); }),
                    by_address_.end());
}

const Symbol* SymbolTable::Find(Address address) const {
  const auto after =
      std::partition_point(by_address_.begin(), by_address_.end(),
                           [&](uint32_t index) { return listed_[index].range.start <= address; });
  if (after == by_address_.begin()) return nullptr;
  const Symbol& symbol = listed_[after[-1]];
  return symbol.range.Contains(address) ? &symbol : nullptr;
}

SymbolTable ParseSymbolMaps(std::vector<std::string> texts, Address bias) {
  auto storage = std::make_shared<const std::vector<std::string>>(std::move(texts));
  std::vector<SymbolListing> listings;
  for (const std::string& text : *storage) {
    SymbolListing& listing = listings.emplace_back();
    for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
      if (std::optional<Symbol> symbol = ParseMapLine({line.data(), line.size()})) {
        symbol->range = {symbol->range.start + bias, symbol->range.end + bias};
        listing.push_back(*symbol);
      }
    }
    std::stable_sort(listing.begin(), listing.end(), [](const Symbol& a, const Symbol& b) {
      return a.range.start < b.range.start;
    });
  }
  return SymbolTable(listings, std::move(storage));
}

std::string Demangle(std::string_view name) {
  if (!name.starts_with("_Z")) return std::string(name);
  const std::string mangled(WithoutSymbolVersion(name));
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (plain == nullptr) return std::string(name);
  return std::string(plain.get()).append(name.substr(mangled.size()));
}

}  // namespace tickvm
