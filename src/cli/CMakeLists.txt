find_package(CLI11 REQUIRED)
telltale_layer(cli PUBLIC telltale_export telltale_service telltale_simulate
               PRIVATE CLI11::CLI11)
target_compile_definitions(telltale_cli PRIVATE TELLTALE_VERSION="${PROJECT_VERSION}")

add_executable(telltale main.cpp)
target_compile_options(telltale PRIVATE ${TELLTALE_WARNINGS})
target_link_libraries(telltale PRIVATE telltale_cli)
target_link_options(telltale PRIVATE LINKER:--as-needed)
set_target_properties(telltale PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
