cmake_minimum_required(VERSION 3.24)
project(telltale VERSION 0.2.0 LANGUAGES C CXX)

option(TELLTALE_SCORING_ONLY "Build only what scores a stored model: no readers, training or command" OFF)
option(TELLTALE_TESTS "Build the tests" OFF)
option(TELLTALE_BENCH "Build the benchmarks" OFF)
option(TELLTALE_FUZZ "Build the fuzzers; use the preset `fuzz`" OFF)
option(TELLTALE_UNITY "Compile each folder as one unit" ON)
option(TELLTALE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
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
  return()
endif()
foreach(layer formats simulate sensors code learn evaluate explain export watch report fleet service cli)
  add_subdirectory(src/${layer})
endforeach()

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
