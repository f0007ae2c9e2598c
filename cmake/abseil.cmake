# Sets `result` to what tells one abseil's symbols and layouts from another's: the release and the
# options in the headers behind absl::base.
function(tickvm_describe_abseil result)
  set(description "")
  get_target_property(directories absl::base INTERFACE_INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^>]*)>" "\\1" directories "${directories}")
  foreach(directory IN LISTS directories)
    if(NOT description AND EXISTS ${directory}/absl/base/options.h)
      file(STRINGS ${directory}/absl/base/config.h release REGEX "^#define ABSL_LTS_RELEASE_VERSION ")
      file(STRINGS ${directory}/absl/base/options.h options
           REGEX "^#define ABSL_OPTION_(USE_|INLINE_NAMESPACE_NAME)")
      string(JOIN ", " description ${release} ${options})
      string(REGEX REPLACE "#define ABSL_(OPTION_)?" "" description "${description}")
    endif()
  endforeach()
  set(${result} "${description}" PARENT_SCOPE)
endfunction()
