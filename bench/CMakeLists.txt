# Makes the program NAME of NAME.cpp. The other arguments are what it links.
function(telltale_bench name)
  add_executable(${name} ${name}.cpp)
  target_compile_options(${name} PRIVATE ${TELLTALE_WARNINGS})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

telltale_bench(read_bench telltale_formats)
telltale_bench(learner_bench telltale_formats telltale_learn)
telltale_bench(train_bench telltale_learn nlohmann_json::nlohmann_json)

set(TELLTALE_PEERS "$ENV{TELLTALE_PEERS}" CACHE PATH "The folder where bench/run installs the peers")
if(NOT TELLTALE_PEERS)
  message(STATUS "TELLTALE_PEERS is not set, so score_bench is left out")
  return()
endif()
find_library(LIBLINEAR linear REQUIRED)
find_library(LIBSVM svm REQUIRED)
telltale_bench(score_bench telltale_learn ${LIBLINEAR} ${LIBSVM} _lightgbm onnxruntime xgboost)
# The peers also bring the newer C++ runtime that they need.
target_link_options(score_bench PRIVATE -L${TELLTALE_PEERS}/lib -Wl,-rpath,${TELLTALE_PEERS}/lib
                    ${TELLTALE_PEERS}/lib/libstdc++.so.6)
target_sources(score_bench PRIVATE tree_peers.cpp vector_peers.cpp)
# Last in the search, so that the peers' copies of common headers hide none of the system's.
target_compile_options(score_bench PRIVATE -idirafter ${TELLTALE_PEERS}/include)
include(lstm.cmake)
