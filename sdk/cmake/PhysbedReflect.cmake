# physbed_reflect(<target> HEADERS <file>... [ROOTS <type>...] [NOTES <side file>...]
#                 [TEMPLATES <name or file>...] [SCHEMA <path>])
#
# Reflects the headers with the target's include folders and definitions whenever
# one that they include changes, and compiles the generated C++ into the target.
# The schema is <target>.schema.json in the build folder, beside <target>.natvis.
# PHYSBED_EXECUTABLE names physbed, where it is not on the PATH.
cmake_policy(VERSION 3.21...3.25)

function(physbed_reflect target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCHEMA" "HEADERS;ROOTS;NOTES;TEMPLATES")
  find_program(PHYSBED_EXECUTABLE physbed REQUIRED)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  if(NOT arg_SCHEMA)
    set(arg_SCHEMA "${stem}.schema.json")
  endif()
  if(NOT arg_TEMPLATES)
    set(arg_TEMPLATES all)
  endif()
  list(TRANSFORM arg_ROOTS PREPEND "--root=")
  list(TRANSFORM arg_NOTES PREPEND "--notes=")

  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
  if(MSVC)
    set(flags --target=x86_64-pc-windows-msvc "$<$<CONFIG:Debug>:-D_DEBUG>")  # the debug library's containers are larger
  endif()
  add_custom_command(
    OUTPUT "${arg_SCHEMA}"
    COMMAND "${PHYSBED_EXECUTABLE}" reflect ${arg_HEADERS} ${arg_ROOTS} ${arg_NOTES}
            -o "${arg_SCHEMA}" --depfile "${stem}.schema.d" -- ${flags}
            "-std=gnu++$<IF:$<BOOL:${standard}>,${standard},17>"
            "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
            "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
    DEPFILE "${stem}.schema.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND_EXPAND_LISTS VERBATIM)

  foreach(template IN LISTS arg_TEMPLATES ITEMS natvis)
    get_filename_component(name "${template}" NAME_WE)
    set(output "${stem}.${name}.cpp")
    set(inputs "${arg_SCHEMA}")
    if(template STREQUAL "natvis")
      set(output "${stem}.natvis")
    elseif(NOT name STREQUAL template)
      list(APPEND inputs "${template}")
    endif()
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${PHYSBED_EXECUTABLE}" gen "${arg_SCHEMA}" --template "${template}" -o "${output}"
      DEPENDS ${inputs}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endforeach()
endfunction()
