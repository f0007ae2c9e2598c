#include "vm/code/frame_rules.h"

#include <array>

#include "vm/assembler/registers.h"
#include "vm/code/frames.h"

namespace tickvm::js {
namespace {

constexpr FrameRule RuleFor(FrameLink link, FrameRole role) {
  using Link = FrameRule::Link;
  using Identity = FrameRule::Identity;
  FrameRule rule;
  if (link == FrameLink::kFrameless) {
    rule.link = kCallsUseLinkRegister ? Link::kLinkRegister : Link::kStackPointer;
  } else if (link == FrameLink::kPushed) {
    rule.link = Link::kPushedFp;
    rule.return_offset = kWordSize;
  } else {
    rule.link = Link::kFramePointer;
  }

  // Only a linked frame has slots.
  const bool has_slots = link == FrameLink::kLinked;
  if (role == FrameRole::kJit) {
    rule.identity = Identity::kPc;
  } else if (role == FrameRole::kInterpreter) {
    rule.identity = Identity::kRegister;
    rule.identity_register = kBytecodePointer.id;
    rule.identity_slot = FrameLayout::kIdentity;
  } else if (role == FrameRole::kNamedInSlot && has_slots) {
    rule.identity = Identity::kSlot;
    rule.identity_slot = FrameLayout::kIdentity;
  } else if (role == FrameRole::kEntry && has_slots) {
    rule.is_entry = true;
    rule.saved_exit_slot = FrameLayout::kSavedExitFrame;
  }
  return rule;
}

}  // namespace

std::span<const FrameRule> FrameRules() {
  static constexpr auto kRules = [] {
    std::array<FrameRule, 1 + kFrameLinkCount * kFrameRoleCount> rules{};
    for (int i = 0; i < kFrameLinkCount * kFrameRoleCount; ++i) {
      const auto link = static_cast<FrameLink>(i % kFrameLinkCount);
      const auto role = static_cast<FrameRole>(i / kFrameLinkCount);
      rules[RuleIndex(link, role)] = RuleFor(link, role);
    }
    return rules;
  }();
  return kRules;
}

}  // namespace tickvm::js
