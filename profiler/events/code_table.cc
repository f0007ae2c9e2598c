#include "profiler/events/code_table.h"

#include <algorithm>

#include "profiler/events/event_queue.h"
#include "profiler/events/locks.h"

namespace tickvm {

CodeTable& CodeTable::Get() {
  static CodeTable* const table = new CodeTable;
  return *table;
}

CodeHandle CodeTable::Add(LiveCode code) {
  if (free_handles_.empty()) {
    chunks_.push_back(std::make_shared<CodeChunk>());
    chunks_.back()->snapshots_before = snapshot_count_;
    for (size_t i = 1; i <= CodeChunk::kSize; ++i) {
      free_handles_.push_back(static_cast<CodeHandle>(chunks_.size() * CodeChunk::kSize - i));
    }
  }
  const CodeHandle handle = free_handles_.back();
  free_handles_.pop_back();
  Announce(Edit(handle) = std::move(code));
  return handle;
}

AddressRange CodeTable::Move(CodeHandle handle, Address new_start) {
  AddressRange& range = Edit(handle).range;
  const AddressRange old = std::exchange(range, {new_start, new_start + range.size()});
  for (CodeListener* listener : listeners_) listener->OnCodeMoved(old.start, new_start);
  EventQueue::Get().Post(CodeMove{old.start, new_start});
  return old;
}

void CodeTable::Rename(CodeHandle handle, std::shared_ptr<const FunctionInfo> function) {
  LiveCode& code = Edit(handle);
  code.info.function = std::move(function);
  Announce(code);
}

void CodeTable::Remove(CodeHandle handle) {
  const Address start = std::exchange(Edit(handle), {}).range.start;
  free_handles_.push_back(handle);
  for (CodeListener* listener : listeners_) listener->OnCodeDeleted(start);
  EventQueue::Get().Post(CodeDeletion{start});
}

const LiveCode& CodeTable::Find(CodeHandle handle) const {
  const auto index = static_cast<size_t>(handle);
  return chunks_[index / CodeChunk::kSize]->entries[index % CodeChunk::kSize];
}

void CodeTable::RemoveVm(const ProfiledVm* vm) {
  std::erase(vms_, vm);
  for (size_t i = 0; i < chunks_.size() * CodeChunk::kSize; ++i) {
    if (chunks_[i / CodeChunk::kSize]->entries[i % CodeChunk::kSize].owner == vm) {
      Remove(static_cast<CodeHandle>(i));
    }
  }
}

std::shared_ptr<const internal::CodeSnapshot> CodeTable::Snapshot() {
  if (!snapshot_) {
    snapshot_ = std::make_shared<internal::CodeSnapshot>(chunks_);
    ++snapshot_count_;
  }
  return snapshot_;
}

void CodeTable::AddListener(CodeListener& listener) {
  Snapshot()->ForEach([&](const LiveCode& code) { listener.OnCodeCreated(code.range, code.info); });
  listeners_.push_back(&listener);
}

void CodeTable::RemoveListener(CodeListener& listener) {
  listeners_.erase(std::find(listeners_.begin(), listeners_.end(), &listener));
}

LiveCode& CodeTable::Edit(CodeHandle handle) {
  snapshot_.reset();
  const auto index = static_cast<size_t>(handle);
  std::shared_ptr<CodeChunk>& chunk = chunks_[index / CodeChunk::kSize];
  if (chunk->snapshots_before != snapshot_count_) {
    chunk = std::make_shared<CodeChunk>(*chunk);
    chunk->snapshots_before = snapshot_count_;
  }
  return chunk->entries[index % CodeChunk::kSize];
}

void CodeTable::Announce(const LiveCode& code) {
  for (CodeListener* listener : listeners_) listener->OnCodeCreated(code.range, code.info);
  EventQueue& queue = EventQueue::Get();
  if (queue.is_open()) queue.Post(CodeCreation{code.range, code.info});
}

CodeSubscription::CodeSubscription(CodeListener& listener) : listener_(listener) {
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().AddListener(listener);
}

CodeSubscription::~CodeSubscription() {
  const std::lock_guard lock(profiler_locks.code);
  CodeTable::Get().RemoveListener(listener_);
}

}  // namespace tickvm
