pkg_check_modules(SERVICE REQUIRED IMPORTED_TARGET GLOBAL
                  libsystemd prometheus-cpp-pull tomlplusplus)
telltale_layer(service PUBLIC telltale_fleet telltale_report telltale_watch
               PRIVATE PkgConfig::SERVICE PkgConfig::zstd)

# GCC 12 takes the idle alternatives of a moved std::variant for uninitialised reads.
target_compile_options(telltale_service PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
