# Joins the page's files into one C++ string literal, for the profiler library to include.
set(page_directory ${CMAKE_CURRENT_LIST_DIR})
set(page_scripts format.js profile.js trees.js flame.js timeline.js table.js source.js main.js)

file(READ ${page_directory}/page.html page)
file(READ ${page_directory}/page.css PAGE_STYLE)
set(PAGE_SCRIPT "")
foreach(name IN LISTS page_scripts)
  file(READ ${page_directory}/${name} text)
  string(APPEND PAGE_SCRIPT "${text}")
endforeach()
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page/profile_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

file(GLOB page_files ${page_directory}/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
target_include_directories(tickvm_profiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page)
