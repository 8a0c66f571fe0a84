cmake_minimum_required(VERSION 3.24)
project(telltale VERSION 0.3.1 LANGUAGES C CXX
        DESCRIPTION "detector of malware and side-channel attacks from processor signals")

option(TELLTALE_SCORING_ONLY "Build only what scores a stored model: no readers, training or command" OFF)
option(TELLTALE_INSTALL "Make the rules that install and package it" ${PROJECT_IS_TOP_LEVEL})
option(TELLTALE_TESTS "Build the tests" OFF)
option(TELLTALE_BENCH "Build the benchmarks" OFF)
option(TELLTALE_FUZZ "Build the fuzzers; use the preset `fuzz`" OFF)
option(TELLTALE_UNITY "Compile each folder as one unit" ON)
option(TELLTALE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The watcher reads other users' programs, with privileges.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -D_FORTIFY_SOURCE=2 -fstack-protector-strong")
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

# A char is unsigned on AArch64, and a file must read alike everywhere.
add_compile_options(-fsigned-char)

include(cmake/layers.cmake)
find_package(PkgConfig REQUIRED)

# Data flows down this list, and includes point up it.
foreach(layer base recording features models integer)
  add_subdirectory(src/${layer})
endforeach()
if(TELLTALE_SCORING_ONLY)
  add_subdirectory(src/explain)
  add_subdirectory(src/api)
  include(cmake/install.cmake)
  return()
endif()
foreach(layer formats simulate sensors code learn evaluate explain export watch api report fleet service cli)
  add_subdirectory(src/${layer})
endforeach()

include(cmake/install.cmake)
add_subdirectory(workloads EXCLUDE_FROM_ALL)

if(TELLTALE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TELLTALE_BENCH)
  add_subdirectory(bench)
endif()
if(TELLTALE_FUZZ)
  add_subdirectory(fuzz)
endif()
