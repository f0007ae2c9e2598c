// Presents the embedder's ModuleLoader to the module system.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "vm/api/engine.h"
#include "vm/modules/modules.h"

namespace tickvm::internal {

class LoaderAdapter : public js::ModuleHost {
 public:
  LoaderAdapter(Engine& engine, std::shared_ptr<ModuleLoader> loader)
      : engine_(engine), loader_(std::move(loader)) {}

  js::Result<std::string> Resolve(js::Isolate&, std::string_view specifier,
                                  std::string_view referrer) override {
    return engine_.CallHost([&] {
      return loader_->Resolve(engine_.owner(), std::string(specifier), std::string(referrer));
    });
  }

  js::Result<std::shared_ptr<const js::Script>> Load(js::Isolate&,
                                                     const std::string& url) override {
    std::string source = TRY(engine_.CallHost([&] { return loader_->Load(engine_.owner(), url); }));
    return engine_.NewScript(std::move(source), url);
  }

  js::Result<void> InitializeImportMeta(js::Isolate&, const std::string& url,
                                        js::Handle<js::JSObject> meta) override {
    const Value object = engine_.Wrap(*meta);
    TRY(engine_.CallHost([&]() -> absl::StatusOr<Value> {
      absl::Status status = loader_->InitializeImportMeta(engine_.owner(), url, object);
      if (!status.ok()) return status;
      return object;
    }));
    return {};
  }

 private:
  Engine& engine_;
  std::shared_ptr<ModuleLoader> loader_;
};

}  // namespace tickvm::internal
