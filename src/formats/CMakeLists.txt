find_package(FastFloat REQUIRED GLOBAL)
find_package(ICU REQUIRED COMPONENTS uc GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
find_package(LibArchive REQUIRED GLOBAL)
find_package(pugixml REQUIRED GLOBAL)
telltale_layer(formats
  PUBLIC telltale_recording
  PRIVATE FastFloat::fast_float ICU::uc nlohmann_json::nlohmann_json ZLIB::ZLIB PkgConfig::zstd
    LibArchive::LibArchive pugixml::pugixml)
