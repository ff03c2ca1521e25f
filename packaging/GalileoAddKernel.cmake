# galileo_add_kernel(<target> <source.cl> [EMBED] [NAME <name>] [TARGETS ...] [TYPES ...]
#                    [DEFINES ...] [INCLUDE_DIRECTORIES ...] [GROUPS ...] [OPTIMIZATION <0-3>])
#
# Compiles <source.cl> whenever <target> is built, to <name>.gmod in the current binary directory.
# With EMBED the module is linked into <target> instead, and <name>_module.h declares it as
# <name>_module and <name>_module_size. <name> is by default the source's, less its extension.
# The other keywords are the options of `galileo compile`.

cmake_policy(PUSH)
if(POLICY CMP0116)
  cmake_policy(SET CMP0116 NEW)
endif()

function(galileo_add_kernel target source)
  cmake_parse_arguments(PARSE_ARGV 2 given "EMBED" "NAME;OPTIMIZATION"
                        "TARGETS;TYPES;DEFINES;INCLUDE_DIRECTORIES;GROUPS")
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "galileo_add_kernel does not take: ${given_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME_WE)
  if(DEFINED given_NAME)
    set(name "${given_NAME}")
  endif()

  set(options "")
  foreach(pair TARGETS:target TYPES:types DEFINES:define INCLUDE_DIRECTORIES:include GROUPS:group
               OPTIMIZATION:optimize)
    string(REGEX MATCH "(.+):(.+)" pair "${pair}")
    foreach(value IN LISTS given_${CMAKE_MATCH_1})
      list(APPEND options "--${CMAKE_MATCH_2}=${value}")
    endforeach()
  endforeach()

  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.gmod")
  if(given_EMBED)
    string(MAKE_C_IDENTIFIER "${name}_module" symbol)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_modules")
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    set(output "${folder}/${symbol}.c")
    if(NOT ";${languages};" MATCHES ";C;")
      set(output "${folder}/${symbol}.cpp")
    endif()
    file(CONFIGURE OUTPUT "${folder}/${symbol}.h" @ONLY CONTENT [[
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const unsigned char @symbol@[];
extern const size_t @symbol@_size;
#ifdef __cplusplus
}
#endif
]])
    list(APPEND options "--embed=${symbol}")
    target_include_directories(${target} PRIVATE "${folder}")
  endif()

  # Before 3.21, not every generator reads the list of included files.
  set(depfile "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.21)
    set(depfile DEPFILE "${output}.d")
  endif()
  add_custom_command(
    OUTPUT "${output}"
    COMMAND Galileo::command compile "${source}" -o "${output}" "--depfile=${output}.d" ${options}
    DEPENDS "${source}" Galileo::command
    ${depfile}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling the Galileo module ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

cmake_policy(POP)
