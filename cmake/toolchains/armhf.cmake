set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(debian_arch armhf)
set(triplet arm-linux-gnueabihf)
include(${CMAKE_CURRENT_LIST_DIR}/debian_cross.cmake)
