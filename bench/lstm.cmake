# Needs the peers. It shares the tests' simulated sequences.
telltale_bench(lstm_bench telltale_learn nlohmann_json::nlohmann_json onnxruntime)
target_include_directories(lstm_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_options(lstm_bench PRIVATE -L${TELLTALE_PEERS}/lib -Wl,-rpath,${TELLTALE_PEERS}/lib
                    ${TELLTALE_PEERS}/lib/libstdc++.so.6)
target_compile_options(lstm_bench PRIVATE -idirafter ${TELLTALE_PEERS}/include)
