# How the commands come to start quickly, and how the static libraries go into a shared object.

# Each of these libraries gets a way of being linked that names its archive first. The shared
# library follows, and is dropped when the archive has left nothing for it to define.
get_directory_property(archived_libraries IMPORTED_TARGETS)
list(FILTER archived_libraries INCLUDE REGEX "^(absl::|double-conversion::|ICU::(i18n|uc)|ZLIB::)")
foreach(library IN LISTS archived_libraries)
  get_target_property(type ${library} TYPE)
  set(archive "")
  if(NOT type STREQUAL INTERFACE_LIBRARY)
    get_target_property(location ${library} LOCATION)
    string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive ${location})
  endif()
  if(EXISTS "${archive}")
    string(MAKE_C_IDENTIFIER "archive_of_${library}" feature)
    set(CMAKE_LINK_LIBRARY_USING_${feature} "\"${archive}\" <LINK_ITEM>")
    set(CMAKE_LINK_LIBRARY_USING_${feature}_SUPPORTED TRUE)
  else()
    list(REMOVE_ITEM archived_libraries ${library})
  endif()
endforeach()
if(TARGET ICU::uc)
  set_property(TARGET ICU::i18n APPEND PROPERTY INTERFACE_LINK_LIBRARIES ICU::uc)
endif()

# Leaves `command` with no library to load at its start but libc and libm. Loading the forty that
# it uses would take several times as long as all the rest. Those with permissive licences are
# linked in. GMP and elfutils, which are under the LGPL, and ICU's data are loaded on first use.
function(tickvm_start_quickly command)
  cmake_parse_arguments(arg "WITH_VM" "" "" ${ARGN})
  foreach(library IN LISTS archived_libraries)
    string(MAKE_C_IDENTIFIER "archive_of_${library}" feature)
    set_property(TARGET ${command} PROPERTY LINK_LIBRARY_OVERRIDE_${library} ${feature})
  endforeach()
  target_link_options(${command} PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--as-needed LINKER:--gc-sections)

  set(deferred deferred_library.cc dwarf.cc elf.cc)
  if(arg_WITH_VM)
    list(APPEND deferred gmp.cc)
    if(ICU::uc IN_LIST archived_libraries)
      list(APPEND deferred icu_data.cc)
      string(REGEX MATCH "^[0-9]+" major ${ICU_VERSION})
      target_link_options(${command} PRIVATE
                          LINKER:--wrap=udata_open_${major},--wrap=udata_openChoice_${major})
    endif()
  endif()
  list(TRANSFORM deferred PREPEND ${PROJECT_SOURCE_DIR}/linking/deferred/)
  target_sources(${command} PRIVATE ${deferred})
  set_source_files_properties(${deferred} TARGET_DIRECTORY ${command}
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Gives `options` to the link of each shared object that `library` goes into.
function(tickvm_options_for_shared_objects library options)
  set(is_shared "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>")
  string(REPLACE "," "$<COMMA>" options "${options}")
  target_link_options(${library} INTERFACE "$<${is_shared}:LINKER:${options}>")
endfunction()

function(tickvm_allow_in_shared_objects)
  # A signal handler that one copy has installed may be called by another's for as long as the
  # process lives, so dlclose must leave the code in place.
  tickvm_options_for_shared_objects(tickvm_profiler -z,nodelete)
  if(NOT TICKVM_VM)
    return()
  endif()
  set(own_stderr ${PROJECT_SOURCE_DIR}/linking/own_stderr.cc)
  target_sources(tickvm_vm PRIVATE ${own_stderr})
  set_source_files_properties(${own_stderr} TARGET_DIRECTORY tickvm_vm
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  tickvm_options_for_shared_objects(tickvm_vm
    --exclude-libs,libasmjit.a,--wrap=stderr,--undefined=__wrap_stderr)
endfunction()
