// Lends a C++ class to a script, then calls the script's functions.
#include <iostream>
#include <memory>

#include "tickvm/status_macros.h"
#include "tickvm/vm.h"

namespace {

using tickvm::HostCall;
using tickvm::Value;

struct Account {
  double balance = 0;
};

absl::StatusOr<Value> Deposit(const HostCall& call) {
  const std::shared_ptr<Account> account = call.receiver().AsHostObject<Account>();
  if (account == nullptr) return absl::InvalidArgumentError("this is not an Account");
  const std::optional<double> amount = call[0].AsNumber();
  if (!amount) return absl::InvalidArgumentError("an amount must be a number");
  return account->balance += *amount;
}

absl::Status Run() {
  const std::unique_ptr<tickvm::Vm> vm = TICKVM_TRY(tickvm::Vm::Create());
  const Value account_class = vm->NewConstructor("Account", [](const HostCall& call) {
    return call.NewInstance(std::make_shared<Account>());
  });
  const Value prototype = TICKVM_TRY(vm->Get(account_class, "prototype"));
  TICKVM_TRY(vm->Set(prototype, "deposit", vm->NewFunction("Account.deposit", Deposit)));
  TICKVM_TRY(vm->Set(vm->global(), "Account", account_class));

  const Value open = TICKVM_TRY(vm->RunScript(R"(
    (...amounts) => {
      const account = new Account();
      for (const amount of amounts) account.deposit(amount);
      return account;
    })"));
  const Value account = TICKVM_TRY(vm->Call(open, {40, 2}));
  std::cout << "total " << account.AsHostObject<Account>()->balance << "\n";

  // The message of this status is the error's stack; Thrown() gives the error itself.
  const absl::Status refused = vm->Call(open, {nullptr}).status();
  std::cout << TICKVM_TRY(vm->ToString(vm->Thrown(refused).value())) << "\n";
  return absl::OkStatus();
}

}  // namespace

int main() {
  const absl::Status status = Run();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
