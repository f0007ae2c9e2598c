# Joins the page's files into one C++ string literal, for the profiler library to include.
set(page_directory ${CMAKE_CURRENT_LIST_DIR})

# Appends a module to PAGE_SCRIPT, after those that it imports. They all end up in one scope, so
# their top-level names must differ, and an import is one line that renames nothing.
function(append_page_module path)
  if(path IN_LIST page_modules)
    return()
  endif()
  list(APPEND page_modules ${path})
  cmake_path(GET path PARENT_PATH directory)
  file(READ ${path} text)
  string(REGEX MATCHALL "\nimport {[^}]*} from '[^']*'" imports "${text}")
  foreach(import IN LISTS imports)
    string(REGEX REPLACE ".*'(.*)'" "\\1" imported "${import}")
    cmake_path(ABSOLUTE_PATH imported BASE_DIRECTORY ${directory} NORMALIZE)
    append_page_module(${imported})
  endforeach()
  string(REGEX REPLACE "\nimport [^\n]*" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set(PAGE_SCRIPT "${PAGE_SCRIPT}${text}" PARENT_SCOPE)
  set(page_modules ${page_modules} PARENT_SCOPE)
endfunction()

append_page_module(${page_directory}/main.js)
file(READ ${page_directory}/page.html page)
file(READ ${page_directory}/page.css PAGE_STYLE)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page/profile_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${page_modules} ${page_directory}/page.html ${page_directory}/page.css)
target_include_directories(tickvm_profiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page)
