#include "tickvm/thread_state.h"

namespace tickvm::internal {

constinit thread_local ThreadState this_thread;

}  // namespace tickvm::internal
