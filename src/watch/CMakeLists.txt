telltale_layer(watch PUBLIC telltale_explain telltale_formats telltale_sensors
               PRIVATE telltale_code telltale_export)

set(builtin_model ${PROJECT_SOURCE_DIR}/models/builtin.model)
set_source_files_properties(builtin_model.cpp PROPERTIES
  COMPILE_DEFINITIONS TELLTALE_BUILTIN_MODEL="${builtin_model}"
  OBJECT_DEPENDS ${builtin_model})

# GCC 12 takes the idle alternatives of a moved std::variant for uninitialised reads.
target_compile_options(telltale_watch PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
