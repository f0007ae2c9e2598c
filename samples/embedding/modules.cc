// Serves modules from memory, and awaits an async function that one of them exports.
#include <iostream>
#include <map>
#include <memory>
#include <string>

#include "tickvm/vm.h"

namespace {

class MemoryLoader : public tickvm::ModuleLoader {
 public:
  absl::StatusOr<std::string> Resolve(tickvm::Vm&, const std::string& specifier,
                                      const std::string& /*referrer*/) override {
    if (!sources_.contains(specifier)) return absl::NotFoundError("no module " + specifier);
    return specifier;
  }
  absl::StatusOr<std::string> Load(tickvm::Vm&, const std::string& url) override {
    return sources_.at(url);
  }

 private:
  const std::map<std::string, std::string> sources_ = {{"words", "export default 'hello';"}};
};

constexpr char kMain[] = R"(
  import greeting from "words";
  export async function greet(name) { return `${greeting}, ${await name}`; }
)";

}  // namespace

int main() {
  auto vm = tickvm::Vm::Create({.module_loader = std::make_shared<MemoryLoader>()}).value();
  vm->Await(vm->RunModule(kMain, "main").value()).value();

  const tickvm::Value greet = vm->Get(vm->FindModule("main").value(), "greet").value();
  const tickvm::Value promise = vm->Call(greet, {vm->NewString("world").value()}).value();
  std::cout << vm->Await(promise).value().AsString().value() << "\n";
}
