// Turns the assembler's marks into the profiler's frame rules, one for each byte of machine code.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickvm/code_region.h"
#include "vm/assembler/frame_marks.h"

namespace tickvm::js {

// An index into FrameRules(). Zero stands for what is not code.
constexpr uint8_t RuleIndex(FrameLink link, FrameRole role) {
  return 1 + static_cast<int>(role) * kFrameLinkCount + static_cast<int>(link);
}

std::span<const FrameRule> FrameRules();

inline std::vector<uint8_t> RuleOfEachByte(std::span<const CodeMark> marks, size_t code_size) {
  std::vector<uint8_t> rules;
  rules.reserve(code_size);
  for (size_t i = 0; i < marks.size(); ++i) {
    rules.resize(i + 1 < marks.size() ? marks[i + 1].code_offset : code_size,
                 RuleIndex(marks[i].link, marks[i].role));
  }
  return rules;
}

}  // namespace tickvm::js
