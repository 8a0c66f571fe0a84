telltale_tests(api telltale::telltale nlohmann_json::nlohmann_json)
add_dependencies(api_test telltale standins_for_tests)
target_compile_definitions(api_test PRIVATE TELLTALE_COMMAND="$<TARGET_FILE:telltale>"
                           TELLTALE_STANDINS="${PROJECT_BINARY_DIR}/workloads/bin")
