add_subdirectory(embedding)
