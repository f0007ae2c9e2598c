# Two plugins that each hold a copy of the static libraries, and a host that has none.
add_library(vm_plugin MODULE plugin/plugin.cc)
tickvm_configure(vm_plugin)
target_link_libraries(vm_plugin PRIVATE tickvm::vm)
add_custom_command(TARGET vm_plugin POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:vm_plugin> $<TARGET_FILE:vm_plugin>.copy)

tickvm_test(plugins_test LINK ${CMAKE_DL_LIBS})
add_dependencies(plugins_test vm_plugin)
target_compile_definitions(plugins_test PRIVATE PLUGIN_PATH="$<TARGET_FILE:vm_plugin>")

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME linking COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_linking $<TARGET_FILE:tickvm>
           $<TARGET_FILE:tickvm_c> ${PROJECT_SOURCE_DIR}/include/tickvm/tickvm.h)
endif()
