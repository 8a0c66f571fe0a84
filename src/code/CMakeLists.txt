find_package(zydis REQUIRED GLOBAL)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET GLOBAL capstone)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
telltale_layer(code
  PUBLIC telltale_base
  PRIVATE Zydis::Zydis PkgConfig::capstone PkgConfig::elfutils)
