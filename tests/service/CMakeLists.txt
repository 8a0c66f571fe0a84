telltale_tests(service telltale_service)
add_dependencies(service_test telltale standins_for_tests)
target_compile_definitions(service_test PRIVATE TELLTALE_COMMAND="$<TARGET_FILE:telltale>"
                           TELLTALE_STANDINS="${PROJECT_BINARY_DIR}/workloads/bin")
