# Stand-ins and look-alikes: every form in catalogue.tsv, in four builds.
cmake_minimum_required(VERSION 3.24)
project(telltale_workloads LANGUAGES C)

# A build's name states its flags, so an enclosing project's build type and sanitizers stay out.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(CMAKE_C_FLAGS "")
set(CMAKE_C_FLAGS_${build_type} "")
set(CMAKE_EXE_LINKER_FLAGS "")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

set(builds O0 O2 O3-static Os-stripped)
set(flags_O0 -O0 -g)
set(flags_O2 -O2 -g)
set(flags_O3-static -O3)
set(flags_Os-stripped -Os)
set(link_flags_O3-static -static)
set(link_flags_Os-stripped -s)

set(x86_only
    flush-reload-intrinsics flush-reload-asm flush-reload-cpuid flush-reload-thread
    flush-reload-generated flush-flush-slots flush-flush-opt prime-probe-asm
    encrypt-aes-ni mine-sha-ni persist-copy persist-table)

set(for_tests
    flush-reload-clock flush-reload-asm prime-probe-array scan-blocking flood-sendto encrypt-chacha
    flood-writev flood-drained flood-refilled request-writes transfer-local persist-log spin-wait memory-chase request-tcp)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
foreach(build IN LISTS builds)
  add_library(harness-${build} STATIC ${harness_sources})
  target_include_directories(harness-${build} PUBLIC harness)
  target_compile_definitions(harness-${build} PUBLIC _GNU_SOURCE)
  target_compile_options(harness-${build} PUBLIC ${flags_${build}} -pthread -Wall -Wextra
                                                 $<$<BOOL:${TELLTALE_WERROR}>:-Werror>)
  target_link_options(harness-${build} PUBLIC ${link_flags_${build}} -pthread)
endforeach()

add_custom_target(standins_for_tests)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS catalogue.tsv)
file(STRINGS catalogue.tsv rows)
foreach(row IN LISTS rows)
  if(NOT row MATCHES "^([^\t]+)\t[^\t]+\t[^\t]+\t(standin|lookalike)\t")
    continue()
  endif()
  set(name ${CMAKE_MATCH_1})
  string(REPLACE "-" "_" source ${CMAKE_MATCH_2}s/${name}.c)
  if(name IN_LIST x86_only AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    continue()
  endif()
  foreach(build IN LISTS builds)
    add_executable(${name}-${build} ${source})
    target_link_libraries(${name}-${build} PRIVATE harness-${build})
  endforeach()
  if(name IN_LIST for_tests)
    add_dependencies(standins_for_tests ${name}-O2)
  endif()
endforeach()
