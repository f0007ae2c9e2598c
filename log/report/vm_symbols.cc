#include "log/report/vm_symbols.h"

#include <map>
#include <string>
#include <utility>
#include <variant>

#include "log/report/node_naming.h"
#include "profiler/io/json.h"

namespace tickvm {
namespace {

class SymbolLister final : public NodeNamingHandler<std::monostate> {
 public:
  using ByStart = std::map<Address, std::pair<std::string, Address>>;  // With name and end.

  explicit SymbolLister(SymbolizerOptions symbols) : NodeNamingHandler(std::move(symbols)) {}

  void OnLibrary(const SharedLibrary& library) override {
    NodeNamingHandler::OnLibrary(library);
    Symbolizer& symbolizer = space().symbolizer();
    symbolizer.ForEachSymbol(library.range.start, [&](const Symbol& symbol, AddressRange range) {
      if (!symbols_.contains(range.start))
        symbols_[range.start] = {Demangle(symbol.name), range.end};
    });
  }
  void OnCode(const CodeRecord&) override {}
  void OnTick(const TickRecord&) override {}

  ByStart Take() && { return std::move(symbols_); }

 private:
  ByStart symbols_;
};

}  // namespace

absl::StatusOr<exporter::Producer> ListVmSymbols(InputFile& input, const ReadOptions& read,
                                                 SymbolizerOptions symbols) {
  SymbolLister lister(std::move(symbols));
  const absl::StatusOr<ReadCounts> counts = ReadLog(input, read, lister);
  if (!counts.ok()) return counts.status();
  return exporter::Producer([listed = std::move(lister).Take()](exporter::Output& out) {
    exporter::JsonWriter json(out);
    json.Array([&] {
      for (const auto& [start, symbol] : listed) json.Row(symbol.first, start, symbol.second);
    });
    out.Put('\n');
  });
}

}  // namespace tickvm
