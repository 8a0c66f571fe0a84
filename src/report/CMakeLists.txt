telltale_layer(report PUBLIC telltale_formats telltale_evaluate telltale_explain
                             nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB)
