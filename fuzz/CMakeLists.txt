add_library(fuzz_harness STATIC harness.cpp)
target_include_directories(fuzz_harness PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fuzz_harness PRIVATE TELLTALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The later layers go in as files, so that the learners and exports behind them need not be built.
# No target calls those.
target_link_libraries(fuzz_harness PUBLIC
  $<TARGET_FILE:telltale_report> $<TARGET_FILE:telltale_watch> $<TARGET_FILE:telltale_explain>
  $<TARGET_FILE:telltale_sensors> telltale_code telltale_formats telltale_integer
  LibArchive::LibArchive bpf nlohmann_json::nlohmann_json)
target_link_options(fuzz_harness PUBLIC -fsanitize=fuzzer -fuse-ld=lld
                    LINKER:--unresolved-symbols=ignore-all)

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  add_dependencies(fuzzers fuzz_${name})
endforeach()

# The rest of these layers is not worth building.
function(fuzz_with target)
  foreach(source ${ARGN})
    target_sources(fuzz_${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/${source}.cpp)
  endforeach()
endfunction()
fuzz_with(host fleet/spool fleet/names)
fuzz_with(settings service/settings_file service/settings service/exceptions service/outputs/places
          fleet/names)
fuzz_with(tables learn/dataset)
target_link_libraries(fuzz_host PRIVATE PkgConfig::UUID)
target_link_libraries(fuzz_settings PRIVATE PkgConfig::SERVICE PkgConfig::UUID)
