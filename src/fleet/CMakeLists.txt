pkg_check_modules(NATS REQUIRED IMPORTED_TARGET GLOBAL libnats)
pkg_check_modules(UUID REQUIRED IMPORTED_TARGET GLOBAL uuid)
telltale_layer(fleet PUBLIC telltale_base PkgConfig::NATS PRIVATE PkgConfig::UUID)
