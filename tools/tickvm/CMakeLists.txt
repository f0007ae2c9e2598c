tickvm_executable(tickvm DIRS . bindings common text url
                  LINK tickvm::vm tickvm::serve tickvm::tickproc ${CMAKE_DL_LIBS})
target_compile_definitions(tickvm PRIVATE TICKVM_VERSION="${PROJECT_VERSION}")

# Only its headers are needed here: the library is loaded when a script first asks for a hash.
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
target_include_directories(tickvm SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})

# The parts that are written in JavaScript become one small source file.
find_file(TICKVM_CJS_MODULE_LEXER cjs-module-lexer/lexer.js REQUIRED NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/nodejs /usr/local/lib/node_modules /usr/lib/node_modules)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS js/*.js)
add_custom_command(OUTPUT sources.cc DEPENDS embed.cmake ${scripts} ${TICKVM_CJS_MODULE_LEXER}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/js -DLEXER=${TICKVM_CJS_MODULE_LEXER}
          -DOUTPUT=sources.cc -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
target_sources(tickvm PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sources.cc)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/sources.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
