// Keeps what is costly to make, such as ICU's formatters, by a text that describes it fully.
// Each VM has its own, since ICU's objects are not all safe to share between threads.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "vm/heap/isolate.h"

namespace tickvm::js::intl {

inline std::string KeyOf(std::initializer_list<std::string_view> parts) {
  std::string key;
  for (const std::string_view part : parts) key.append(part).push_back(' ');
  return key;
}

template <typename T>
class Cache : public Extension {
 public:
  using Entry = std::shared_ptr<T>;

  explicit Cache(Isolate&) {}

  // `make` gives a Result<Entry>. The pointer is valid until this cache is next used.
  template <typename Make>
  static Result<const Entry*> Find(Isolate& vm, std::string_view key, Make make) {
    Cache& cache = vm.extension<Cache>();
    if (cache.latest_ == nullptr || cache.latest_->first != key) {
      auto found = cache.entries_.find(absl::string_view(key.data(), key.size()));
      if (found == cache.entries_.end()) {
        std::string owned_key(key);
        Entry made = TRY(make());
        if (cache.entries_.size() == kMaxEntries) cache.entries_.clear();
        found = cache.entries_.emplace(std::move(owned_key), std::move(made)).first;
      }
      cache.latest_ = &*found;
    }
    return &cache.latest_->second;
  }

 private:
  // A full cache starts afresh. Objects in use keep what they hold.
  static constexpr size_t kMaxEntries = 256;

  absl::flat_hash_map<std::string, Entry> entries_;
  const std::pair<const std::string, Entry>* latest_ = nullptr;
};

// The usual case: `fill` sets up a new T, and gives a Result<void>.
template <typename T, typename Fill>
Result<std::shared_ptr<T>> Cached(Isolate& vm, std::string_view key, Fill fill) {
  return *TRY(Cache<T>::Find(vm, key, [&]() -> Result<std::shared_ptr<T>> {
    auto made = std::make_shared<T>();
    TRY(fill(*made));
    return made;
  }));
}

}  // namespace tickvm::js::intl
