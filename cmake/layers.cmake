set(TELLTALE_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports impossible overlaps inside std::string (GCC bug 105329).
  list(APPEND TELLTALE_WARNINGS -Wno-restrict)
endif()
if(TELLTALE_WERROR)
  list(APPEND TELLTALE_WARNINGS -Werror)
endif()

# In a unity build each folder is one unit, which takes a third of the time to compile and to lint.
# So a name that is private to a file must still be unique in its folder.
function(telltale_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TELLTALE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  # Highway includes these once for each instruction set.
  list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library telltale_NAME of every source below the calling folder, but those that match
# WITHOUT. It is static unless SHARED is given. The other arguments go to target_link_libraries.
function(telltale_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer SHARED "" WITHOUT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  foreach(pattern "/main\\.cpp$" ${layer_WITHOUT})
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  if(layer_SHARED)
    add_library(telltale_${name} SHARED ${sources})
    target_include_directories(telltale_${name}
                               PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  else()
    add_library(telltale_${name} STATIC ${sources})
    target_include_directories(telltale_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src
                                                       ${PROJECT_SOURCE_DIR}/include)
  endif()
  telltale_unite_folders(telltale_${name})
  # The shared library is linked from the same objects, and keeps only the functions that it calls.
  set_target_properties(telltale_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(telltale_${name} PRIVATE -ffunction-sections -fdata-sections)
  # Fused multiply-add would make a trained model depend on the CPU.
  target_compile_options(telltale_${name} PRIVATE ${TELLTALE_WARNINGS} -ffp-contract=off)
  target_link_libraries(telltale_${name} ${layer_UNPARSED_ARGUMENTS})
endfunction()
