# Makes the program NAME of NAME.cpp. The other arguments are what it links.
function(telltale_bench name)
  add_executable(${name} ${name}.cpp)
  target_compile_options(${name} PRIVATE ${TELLTALE_WARNINGS})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

telltale_bench(read_bench telltale_formats)
telltale_bench(stream_bench telltale::telltale fmt::fmt)
telltale_bench(calls_bench telltale_explain telltale_formats nlohmann_json::nlohmann_json)
telltale_bench(learner_bench telltale_formats telltale_learn)
telltale_bench(train_bench telltale_learn nlohmann_json::nlohmann_json)

set(TELLTALE_PEERS "$ENV{TELLTALE_PEERS}" CACHE PATH "The folder where bench/run installs the peers")
if(NOT TELLTALE_PEERS)
  message(STATUS "TELLTALE_PEERS is not set, so the races with them are left out")
  return()
endif()

function(telltale_peer_bench name)
  telltale_bench(${name} onnxruntime ${ARGN})
  # The peers also bring the newer C++ runtime that they need.
  target_link_options(${name} PRIVATE -L${TELLTALE_PEERS}/lib -Wl,-rpath,${TELLTALE_PEERS}/lib
                      ${TELLTALE_PEERS}/lib/libstdc++.so.6)
  # Last in the search, so that the peers' copies of common headers hide none of the system's.
  target_compile_options(${name} PRIVATE -idirafter ${TELLTALE_PEERS}/include)
endfunction()

find_library(LIBLINEAR linear REQUIRED)
find_library(LIBSVM svm REQUIRED)
telltale_peer_bench(score_bench telltale_learn ${LIBLINEAR} ${LIBSVM} _lightgbm xgboost)
target_sources(score_bench PRIVATE tree_peers.cpp vector_peers.cpp)
telltale_peer_bench(signal_bench telltale_formats telltale_models nlohmann_json::nlohmann_json
                    PkgConfig::FFTW)
# It shares the tests' simulated sequences.
telltale_peer_bench(lstm_bench telltale_learn nlohmann_json::nlohmann_json)
target_include_directories(lstm_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
