// The host's call of a function. The C++ and C APIs each compile it whole into their own entry
// point, since crossing from one to the other would cost as much as the call itself.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "vm/api/engine.h"
#include "vm/runtime/call.h"

namespace tickvm::internal {

// Gives `use` the js::Values of `held`. `unwrap` makes a Result of each, and does not collect.
template <typename Held, typename Unwrap, typename Use>
js::Result<js::Value> WithUnwrapped(std::span<const Held> held, const Unwrap& unwrap,
                                    const Use& use) {
  const auto unwrap_into = [&](js::Value* raw) -> js::Result<js::Value> {
    for (size_t i = 0; i < held.size(); ++i) raw[i] = TRY(unwrap(held[i]));
    return use(std::span<const js::Value>(raw, held.size()));
  };
  std::array<js::Value, 4> few;
  if (held.size() <= few.size()) [[likely]] {
    return unwrap_into(few.data());
  }
  return unwrap_into(std::vector<js::Value>(held.size()).data());
}

template <typename Held, typename Unwrap>
absl::StatusOr<Value> CallForHost(Engine& engine, const Held& function,
                                  std::span<const Held> arguments, const Held& receiver,
                                  const Unwrap& unwrap) {
  return engine.RunCode([&](js::Isolate& vm) {
    return WithUnwrapped(arguments, unwrap, [&](auto raw) -> js::Result<js::Value> {
      // It needs no root, because it is in the callee's frame before anything can collect.
      const js::Value callee = TRY(unwrap(function));
      return js::Call(vm, js::Handle<>(&callee), TRY(unwrap(receiver)), raw);
    });
  });
}

}  // namespace tickvm::internal
