// ECMAScript modules, as the embedder drives them. A URL names one module for the life of the VM.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "vm/base/result.h"
#include "vm/code/script.h"
#include "vm/heap/handles.h"

namespace tickvm::js {

struct JSObject;
struct JSPromise;

// Finds modules for `import` and `import()`. Its methods may run JavaScript, and fail by throwing.
class ModuleHost {
 public:
  virtual ~ModuleHost() = default;

  // The URL that `specifier` stands for in the script or module at `referrer`.
  virtual Result<std::string> Resolve(Isolate& vm, std::string_view specifier,
                                      std::string_view referrer) = 0;
  virtual Result<std::shared_ptr<const Script>> Load(Isolate& vm, const std::string& url) = 0;
  // Fills the empty `import.meta` of the module at `url`.
  virtual Result<void> InitializeImportMeta(Isolate& vm, const std::string& url,
                                            Handle<JSObject> meta) = 0;
};

// Without a host, every import fails.
void SetModuleHost(Isolate& vm, std::unique_ptr<ModuleHost> host);

// Loads and links `script` and all it imports, which may throw, and starts to evaluate them. The
// promise settles when they have run; if none awaits, that is before this returns.
Result<JSPromise*> RunModule(Isolate& vm, std::shared_ptr<const Script> script);

// The exports of a module that has been linked. Null if there is none at `url`.
JSObject* FindModuleNamespace(Isolate& vm, const std::string& url);

}  // namespace tickvm::js
