find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
telltale_unite_folders(test_support)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE TELLTALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC telltale_recording GTest::gmock GTest::gtest_main rapidcheck)

# Makes one test program of the sources in the calling folder. The arguments are what it links.
function(telltale_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  telltale_unite_folders(${name}_test)
  # Tests spend their time in the library, so optimising them only slows the build.
  target_compile_options(${name}_test PRIVATE ${TELLTALE_WARNINGS} -O0)
  target_link_libraries(${name}_test PRIVATE test_support ${ARGN})
  gtest_discover_tests(${name}_test PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
