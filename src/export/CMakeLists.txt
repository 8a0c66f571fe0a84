pkg_check_modules(LIBBPF REQUIRED IMPORTED_TARGET libbpf>=1.0)
find_path(PROTOZERO_FOLDER protozero/pbf_writer.hpp REQUIRED)
telltale_layer(export PUBLIC telltale_evaluate PkgConfig::LIBBPF
  PRIVATE telltale_formats nlohmann_json::nlohmann_json)
target_include_directories(telltale_export PRIVATE ${PROTOZERO_FOLDER})
