find_package(nlohmann_json REQUIRED GLOBAL)
find_package(ZLIB REQUIRED)
telltale_layer(models PUBLIC telltale_features
               PRIVATE PkgConfig::HWY nlohmann_json::nlohmann_json ZLIB::ZLIB)
