#include "log/snapshot/graph.h"

#include "profiler/io/json.h"

namespace tickvm::snapshot {

std::string StringTable::operator[](uint32_t index) const {
  const std::string json(json_.begin() + (index == 0 ? 0 : ends_[index - 1]),
                         json_.begin() + ends_[index]);
  // A string with half a surrogate pair does not parse, and is shown with its escapes.
  if (rapidjson::Document text;
      json.find('\\') != json.npos && exporter::ParseJson(json, text).ok()) {
    return std::string(exporter::StringOf(text));
  }
  return json.substr(1, json.size() - 2);
}

void Nodes::Reserve(size_t count) {
  labels.reserve(count);
  ids.reserve(count);
  sizes_.reserve(count);
}

}  // namespace tickvm::snapshot
