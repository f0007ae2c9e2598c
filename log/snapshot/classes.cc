#include "log/snapshot/classes.h"

#include <bit>

namespace tickvm::snapshot {
namespace {

// Empty for the kinds whose nodes are told apart by name.
std::string_view ClassOfKind(NodeKind kind) {
  switch (kind) {
    case NodeKind::kHidden:
      return "(system)";
    case NodeKind::kArray:
      return "(internal array)";
    case NodeKind::kString:
    case NodeKind::kJoinedString:
      return "(string)";
    case NodeKind::kCode:
      return "(compiled code)";
    case NodeKind::kRegExp:
      return "RegExp";
    case NodeKind::kNumber:
      return "(number)";
    case NodeKind::kSymbol:
      return "(symbol)";
    case NodeKind::kBigInt:
      return "(bigint)";
    case NodeKind::kShape:
      return "(object shape)";
    case NodeKind::kObject:
    case NodeKind::kClosure:
    case NodeKind::kNative:
    case NodeKind::kSynthetic:
      break;
  }
  return "";
}

}  // namespace

std::string ClassNameOf(NodeLabel label, const StringTable& strings) {
  if (const std::string_view name = ClassOfKind(label.kind); !name.empty())
    return std::string(name);
  std::string name = strings[label.name];
  if (label.kind == NodeKind::kClosure) return name.empty() ? "(anonymous function)" : name + "()";
  if (name.starts_with("system / Context")) return std::string(kContextClass);
  // Chrome names an element with its attributes, as in `Detached <a href="...">`.
  if (name.starts_with('<') || name.starts_with("Detached <")) {
    const size_t attributes = name.find(' ', name.find('<'));
    if (attributes != name.npos) return name.substr(0, attributes) + ">";
  }
  return name.empty() ? "(unnamed)" : name;
}

ClassIndex ClassTable::Classify(NodeLabel label, const StringTable& strings) {
  if (!ClassOfKind(label.kind).empty()) label.name = 0;
  const auto [known, is_new_label] = by_label_.try_emplace(std::bit_cast<uint32_t>(label));
  if (is_new_label) {
    const auto [named, is_new] = by_name_.try_emplace(ClassNameOf(label, strings), names_.size());
    if (is_new) names_.push_back(named->first);
    known->second = named->second;
  }
  return known->second;
}

}  // namespace tickvm::snapshot
