#include "tests/sampler/support/stacks.h"

#include <fnmatch.h>

#include <chrono>
#include <map>
#include <vector>

namespace toy {

std::string StackText(const tickvm::Profile& profile, tickvm::StackId stack) {
  std::vector<const std::string*> names;
  for (; stack != tickvm::StackId::kEmpty; stack = profile[stack].caller) {
    names.push_back(&profile[profile[profile[stack].frame].function].name);
  }
  std::string text = ";";
  for (size_t i = names.size(); i-- > 0;) text.append(*names[i]).push_back(';');
  return text;
}

double TimeIn(const tickvm::Profile& profile, std::string_view pattern) {
  std::map<tickvm::StackId, std::chrono::duration<double, std::milli>> time_of_stack;
  for (const auto& sample : profile.samples()) time_of_stack[sample.stack] += sample.weight;
  const std::string whole = "*" + std::string(pattern) + "*";
  double total = 0;
  for (const auto& [stack, time] : time_of_stack) {
    if (fnmatch(whole.c_str(), StackText(profile, stack).c_str(), 0) == 0) total += time.count();
  }
  return total;
}

}  // namespace toy
