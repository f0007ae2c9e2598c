add_subdirectory(embedding)
add_subdirectory(lua)
add_subdirectory(profiler)
add_subdirectory(unwind)
