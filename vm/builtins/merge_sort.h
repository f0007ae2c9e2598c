// A stable sort for comparisons that are costly, may fail, may collect, and may be inconsistent.
//
// It takes n - 1 comparisons for sorted or reversed input. Items stay in the caller's two arrays
// and are read only after a comparison has returned, so they may be Values that the collector
// updates. The order of the items is unspecified after a failure.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "vm/base/result.h"

namespace tickvm::js {

// `Less` is Result<bool>(const T& later, const T& earlier).
template <typename T, typename Less>
class MergeSorter {
 public:
  // `scratch` has room for half of the items.
  MergeSorter(T* scratch, Less less) : scratch_(scratch), less_(less) {}

  Result<void> Sort(std::span<T> items) {
    if (items.size() < 2) return {};
    T* const begin = items.data();
    return SortRest(begin, TRY(EndOfRun(begin, begin + items.size())), begin + items.size());
  }

 private:
  static constexpr ptrdiff_t kInsertionSortLength = 32;

  // The end of the ordered run at `begin`. A strictly descending one is turned round.
  Result<T*> EndOfRun(T* begin, T* end) {
    const bool descending = TRY(less_(begin[1], begin[0]));
    T* next = begin + 2;
    while (next != end && TRY(less_(next[0], next[-1])) == descending) ++next;
    if (descending) std::reverse(begin, next);
    return next;
  }

  // [begin, sorted) is in order already.
  Result<void> SortRest(T* begin, T* sorted, T* end) {
    if (sorted >= end) return {};
    if (end - begin <= kInsertionSortLength) return InsertRest(begin, sorted, end);
    T* const middle = begin + (end - begin) / 2;
    TRY(SortRest(begin, sorted, middle));
    TRY(SortRest(middle, sorted > middle ? sorted : TRY(EndOfRun(middle, end)), end));
    return Merge(begin, middle, end);
  }

  Result<void> InsertRest(T* begin, T* sorted, T* end) {
    for (; sorted != end; ++sorted) {
      T* low = begin;
      for (T* high = sorted; low < high;) {
        T* const probe = low + (high - low) / 2;
        if (TRY(less_(*sorted, *probe))) {
          high = probe;
        } else {
          low = probe + 1;
        }
      }
      const T item = *sorted;
      std::copy_backward(low, sorted, sorted + 1);
      *low = item;
    }
    return {};
  }

  Result<void> Merge(T* begin, T* middle, T* end) {
    if (!TRY(less_(middle[0], middle[-1]))) return {};
    T* left = scratch_;
    T* const left_end = std::copy(begin, middle, scratch_);
    T* right = middle;
    while (left != left_end && right != end) {
      // Arithmetic, because a branch here is mispredicted half of the time.
      const bool take_right = TRY(less_(*right, *left));
      *begin++ = *(take_right ? right : left);
      right += take_right;
      left += !take_right;
    }
    std::copy(left, left_end, begin);
    return {};
  }

  T* scratch_;
  Less less_;
};

}  // namespace tickvm::js
