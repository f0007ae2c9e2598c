#include "tickvm/top_level_variables.h"

#include <utility>

#include "vm/api/engine.h"
#include "vm/compiler/top_level_watch.h"

namespace tickvm {

void WatchTopLevelVariables(Vm& vm, std::string url) {
  internal::Engine::Of(vm).isolate().extension<js::TopLevelWatch>().Watch(std::move(url));
}

void HoldTopLevelVariables(Vm& vm) {
  internal::Engine::Of(vm).isolate().extension<js::TopLevelWatch>().Hold();
}

}  // namespace tickvm
