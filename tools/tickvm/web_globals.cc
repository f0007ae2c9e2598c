#include "tools/tickvm/web_globals.h"

#include <sys/random.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "tickvm/status_macros.h"

namespace tickvm::shell {
namespace {

constexpr char kWebScript[] =
#include "web_script.inc"
    ;

absl::StatusOr<Value> RandomBytes(const HostCall& call) {
  constexpr double kMaxBytes = 65536;
  const double count = call[0].AsNumber().value_or(-1);
  if (!(count >= 0 && count <= kMaxBytes)) {
    return absl::OutOfRangeError("The requested length exceeds 65,536 bytes");
  }
  std::string bytes(static_cast<size_t>(count), '\0');
  // The sampler's signal can cut a long request short.
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t added = getrandom(&bytes[filled], bytes.size() - filled, 0);
    if (added < 0 && errno != EINTR) return absl::InternalError(std::strerror(errno));
    if (added > 0) filled += added;
  }
  return call.vm().NewBytes(bytes);
}

}  // namespace

WebGlobals::WebGlobals(Vm& vm) : vm_(vm), script_(vm, "tickvm:web", kWebScript) {}

absl::Status WebGlobals::Install() {
  TICKVM_TRY(script_.CaptureBuiltIns());
  script_.AddHelper("randomBytes", RandomBytes);
  const Value crypto = vm_.NewObject();
  for (const char* name : {"getRandomValues", "randomUUID"}) {
    TICKVM_TRY(vm_.Set(crypto, name,
                       vm_.NewFunction(std::string("crypto.") + name, script_.Forwarder(name))));
  }
  TICKVM_TRY(vm_.Set(vm_.global(), "crypto", crypto));
  return vm_.Set(vm_.global(), "structuredClone",
                 vm_.NewFunction("structuredClone", script_.Forwarder("structuredClone")));
}

}  // namespace tickvm::shell
