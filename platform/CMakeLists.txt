# The headers here say what the operating system must provide. posix/ provides what POSIX alone
# can, and linux/ the rest.
tickvm_library(platform DIRS posix linux LINK Threads::Threads absl::statusor absl::strings absl::time)
