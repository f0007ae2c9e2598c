tickvm_executable(tickvm DIRS . LINK tickvm::vm tickvm::serve tickvm::tickproc)

# The parts that are written in JavaScript, as string literals.
foreach(name format web)
  file(READ js/${name}.js script)
  file(CONFIGURE OUTPUT ${name}_script.inc CONTENT "R\"js(@script@)js\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS js/${name}.js)
endforeach()
target_include_directories(tickvm PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tickvm PRIVATE TICKVM_VERSION="${PROJECT_VERSION}")
