#include "tickvm/inspection.h"

#include "vm/api/engine.h"
#include "vm/objects/proxy.h"

namespace tickvm {

Value SkipProxies(const Value& value) {
  js::Value raw = internal::Engine::Raw(value);
  while (const auto* const proxy = raw.TryAs<js::JSProxy>()) {
    if (proxy->target.get() == nullptr) return nullptr;
    raw = proxy->target.get();
  }
  return internal::Engine::WrapBeside(value, raw);
}

}  // namespace tickvm
