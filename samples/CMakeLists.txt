add_subdirectory(c)
add_subdirectory(embedding)
add_subdirectory(python)
