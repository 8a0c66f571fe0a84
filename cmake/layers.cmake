set(TELLTALE_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports impossible overlaps inside std::string (GCC bug 105329).
  list(APPEND TELLTALE_WARNINGS -Wno-restrict)
endif()
if(TELLTALE_WERROR)
  list(APPEND TELLTALE_WARNINGS -Werror)
endif()

# Makes the static library telltale_NAME of every source below the calling folder.
# The other arguments go to target_link_libraries.
function(telltale_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(telltale_${name} STATIC ${sources})
  target_include_directories(telltale_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  # Fused multiply-add would make a trained model depend on the CPU.
  target_compile_options(telltale_${name} PRIVATE ${TELLTALE_WARNINGS} -ffp-contract=off)
  target_link_libraries(telltale_${name} ${ARGN})
endfunction()
