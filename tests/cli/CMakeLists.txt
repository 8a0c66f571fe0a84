telltale_tests(cli nlohmann_json::nlohmann_json)
add_dependencies(cli_test telltale)
target_compile_definitions(cli_test PRIVATE TELLTALE_COMMAND="$<TARGET_FILE:telltale>")
