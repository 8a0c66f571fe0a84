telltale_tests(code telltale_code)

# Builds of one small program, which the tests read and never run. Their names state their flags,
# so they are compiled outside the project's own.
set(source ${CMAKE_CURRENT_SOURCE_DIR}/programs/loops.c)
set(flags_O0 -O0 -g)
set(flags_O2 -O2 -g)
set(flags_O0-static -O0 -static)
set(flags_O3-static -O3 -static)
foreach(build O0 O2 O0-static O3-static)
  add_custom_command(OUTPUT loops-${build} DEPENDS ${source}
                     COMMAND ${CMAKE_C_COMPILER} ${flags_${build}} ${source} -o loops-${build})
  target_sources(code_test PRIVATE loops-${build})
endforeach()
target_compile_definitions(code_test PRIVATE PROGRAMS_DIR="${CMAKE_CURRENT_BINARY_DIR}")
