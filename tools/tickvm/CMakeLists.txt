tickvm_executable(tickvm DIRS . LINK tickvm::vm tickvm::serve tickvm::tickproc)
# Loading the shared C++ library would take as long as the rest of a start.
target_link_options(tickvm PRIVATE -static-libstdc++ -static-libgcc)

# The part of the console that is written in JavaScript, as a string literal.
file(READ js/format.js format_script)
file(CONFIGURE OUTPUT format_script.inc CONTENT "R\"js(@format_script@)js\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS js/format.js)
target_include_directories(tickvm PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tickvm PRIVATE TICKVM_VERSION="${PROJECT_VERSION}")
