# Writes OUTPUT, which defines what sources.h declares: the files under ROOT, and the file LEXER.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/*.js)
set(entries "")

macro(add_source id path)
  file(READ ${path} text)
  string(APPEND entries "{\"${id}\", R\"tickvm_js(${text})tickvm_js\"sv},\n")
endmacro()

function(write_sources)
  foreach(file IN LISTS files)
    string(REGEX REPLACE "\\.js$" "" id ${file})
    add_source(${id} ${ROOT}/${file})
  endforeach()
  add_source(internal/deps/cjs-module-lexer ${LEXER})
  file(WRITE ${OUTPUT} "#include \"tools/tickvm/sources.h\"
using std::string_view_literals::operator\"\"sv;
constexpr shell::Source kSources[] = {\n${entries}};
std::span<const shell::Source> shell::AllSources() { return kSources; }\n")
endfunction()

write_sources()
