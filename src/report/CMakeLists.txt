telltale_layer(report PUBLIC telltale_formats telltale_evaluate telltale_explain
                             nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB)
target_compile_definitions(telltale_report PRIVATE TELLTALE_VERSION="${PROJECT_VERSION}")
