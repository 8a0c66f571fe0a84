telltale_tests(cli nlohmann_json::nlohmann_json)
add_dependencies(cli_test telltale standins_for_tests)
target_compile_definitions(cli_test PRIVATE TELLTALE_COMMAND="$<TARGET_FILE:telltale>"
                           TELLTALE_STANDINS="${PROJECT_BINARY_DIR}/workloads/bin")
