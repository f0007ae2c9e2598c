// A service: a pool of VMs answers requests with an async handler, which waits for a slow backend.
// Each request has a deadline, whether its script spins or waits.
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <iostream>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tickvm/annotations.h"
#include "tickvm/bind.h"
#include "tickvm/deadline.h"
#include "tickvm/resolver.h"
#include "tickvm/status_macros.h"
#include "tickvm/vm.h"

namespace {

using namespace std::chrono_literals;
using tickvm::Value;

constexpr char kHandler[] = R"(
  async ({ items, spin }) => {
    while (spin);
    const prices = await Promise.all(items.map((item) => fetchPrice(item)));
    return { total: prices.reduce((sum, price) => sum + price) };
  })";

// Stands for a database. Its threads never touch a VM.
std::future<absl::StatusOr<int>> QueryPrice(std::string item) {
  std::packaged_task query([item = std::move(item)]() -> absl::StatusOr<int> {
    std::this_thread::sleep_for(item == "saffron" ? 1h : 5ms);
    if (item == "unicorn") return absl::NotFoundError("no price for " + item);
    return 10 * item.size();
  });
  auto answer = query.get_future();
  std::thread(std::move(query)).detach();
  return answer;
}

// A VM with the handler loaded. It serves one request at a time, on any thread.
class Worker {
 public:
  static absl::StatusOr<std::unique_ptr<Worker>> Create() {
    auto worker = std::make_unique<Worker>();
    worker->vm_ = TICKVM_TRY(tickvm::Vm::Create({.max_heap_bytes = 64 << 20}));
    tickvm::Vm& vm = *worker->vm_;
    const auto fetch_price = [&queries = worker->queries_](tickvm::Vm& caller, std::string item) {
      queries.push_back({tickvm::Resolver(caller), QueryPrice(std::move(item))});
      return queries.back().resolver.promise();
    };
    TICKVM_TRY(vm.Define(vm.global(), "fetchPrice",
                         vm.NewFunction("fetchPrice", tickvm::Bind(fetch_price)), {}));
    worker->handler_ = TICKVM_TRY(vm.RunScript(kHandler, "handler.js"));
    return worker;
  }

  absl::StatusOr<std::string> Serve(const std::string& request, std::chrono::milliseconds limit) {
    const tickvm::Deadline deadline(*vm_, limit);
    // What the last request was still waiting for must not resume during this one.
    queries_.clear();
    const Value response = TICKVM_TRY(vm_->Call(handler_, {TICKVM_TRY(vm_->ParseJson(request))}));
    TICKVM_TRY(vm_->RunJobs());
    while (response.promise_state() == tickvm::PromiseState::kPending && !queries_.empty()) {
      TICKVM_TRY(SettleOldestQuery(deadline));
      TICKVM_TRY(vm_->RunJobs());
    }
    return vm_->ToJson(TICKVM_TRY(vm_->Await(response)));
  }

 private:
  struct Query {
    tickvm::Resolver resolver;
    std::future<absl::StatusOr<int>> answer;
  };

  absl::Status SettleOldestQuery(const tickvm::Deadline& deadline) {
    Query query = std::move(queries_.front());
    queries_.pop_front();
    std::future_status waited{};
    vm_->Idle([&] { waited = query.answer.wait_until(deadline.when()); });
    if (waited != std::future_status::ready) return absl::DeadlineExceededError("a query is late");
    const absl::StatusOr<int> price = query.answer.get();
    return price.ok() ? query.resolver.Settle(Value(*price))
                      : query.resolver.Settle(price.status());
  }

  std::unique_ptr<tickvm::Vm> vm_;
  Value handler_;
  std::deque<Query> queries_;
};

class Pool {
 public:
  void Add(std::unique_ptr<Worker> worker) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(worker));
    one_is_idle_.notify_one();
  }

  absl::StatusOr<std::string> Serve(const std::string& request, std::chrono::milliseconds limit) {
    std::unique_ptr<Worker> worker = Take();
    // A profile can then be split by request.
    const tickvm::ScopedLabel label("request", request);
    absl::StatusOr<std::string> response = worker->Serve(request, limit);
    Add(std::move(worker));
    return response;
  }

 private:
  std::unique_ptr<Worker> Take() {
    std::unique_lock lock(mutex_);
    one_is_idle_.wait(lock, [this] { return !idle_.empty(); });
    std::unique_ptr<Worker> worker = std::move(idle_.back());
    idle_.pop_back();
    return worker;
  }

  std::mutex mutex_;
  std::condition_variable one_is_idle_;
  std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace

int main() {
  Pool pool;
  for (int i = 0; i < 2; ++i) pool.Add(Worker::Create().value());

  const std::pair<std::string, std::chrono::milliseconds> requests[] = {
      {R"({"items": ["tea", "rice"]})", 30s}, {R"({"spin": true})", 50ms},
      {R"({"items": ["saffron"]})", 50ms},    {R"({"items": ["unicorn"]})", 30s},
      {R"({"items": ["salt"]})", 30s},
  };
  std::vector<std::future<absl::StatusOr<std::string>>> responses;
  for (const auto& [request, limit] : requests) {
    responses.push_back(std::async(std::launch::async, &Pool::Serve, &pool, request, limit));
  }
  for (auto& pending : responses) {
    const absl::StatusOr<std::string> response = pending.get();
    if (response.ok()) {
      std::cout << *response << "\n";
    } else if (absl::IsDeadlineExceeded(response.status())) {
      std::cout << "timed out\n";
    } else {
      std::cout << response.status().message() << "\n";
    }
  }
}
