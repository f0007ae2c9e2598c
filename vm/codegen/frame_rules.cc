#include "vm/codegen/frame_rules.h"

#include <array>

#include "vm/code/frames.h"
#include "vm/code/upcalls.h"
#include "vm/codegen/x64/registers.h"

namespace tickvm::js {

std::span<const FrameRule> FrameRules() {
  using Link = FrameRule::Link;
  using Identity = FrameRule::Identity;
  static constexpr std::array kRules{
      FrameRule{},
      FrameRule{.link = Link::kStackPointer},
      FrameRule{.link = Link::kPushedFp, .return_offset = kWordSize},
      FrameRule{.link = Link::kFramePointer},
      FrameRule{.link = Link::kFramePointer,
                .identity = Identity::kSlot,
                .identity_slot = FrameLayout::kIdentity},
      FrameRule{.link = Link::kStackPointer,
                .identity = Identity::kRegister,
                .identity_register = kBytecodePointer.id()},
      FrameRule{.link = Link::kPushedFp,
                .identity = Identity::kRegister,
                .identity_register = kBytecodePointer.id(),
                .return_offset = kWordSize},
      FrameRule{.link = Link::kFramePointer,
                .identity = Identity::kRegister,
                .identity_register = kBytecodePointer.id(),
                .identity_slot = FrameLayout::kIdentity},
      FrameRule{.link = Link::kStackPointer, .identity = Identity::kPc},
      FrameRule{.link = Link::kPushedFp, .identity = Identity::kPc, .return_offset = kWordSize},
      FrameRule{.link = Link::kFramePointer, .identity = Identity::kPc},
      FrameRule{.link = Link::kFramePointer,
                .is_entry = true,
                .saved_exit_slot = FrameLayout::kSavedExitFrame},
  };
  static_assert(kRules.size() == static_cast<size_t>(Rule::kEntryFrame) + 1);
  return kRules;
}

}  // namespace tickvm::js
