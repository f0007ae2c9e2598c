# The headers here say what the operating system must provide. posix/ provides what POSIX alone
# can, and linux/ the rest.

# What signal handlers call is apart, so that a test can hold its undefined symbols to a short list.
tickvm_library(platform_signal_safe DIRS posix/signal_safe linux/signal_safe)
target_compile_options(tickvm_platform_signal_safe PRIVATE -O2 -fno-sanitize=all -fno-exceptions)

tickvm_library(platform DIRS posix linux
  LINK tickvm_platform_signal_safe Threads::Threads absl::statusor absl::strings absl::time)
