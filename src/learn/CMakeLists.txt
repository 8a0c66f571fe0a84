find_package(Eigen3 REQUIRED NO_MODULE GLOBAL)
find_library(LIBLINEAR linear REQUIRED)
find_library(LIBSVM svm REQUIRED)
pkg_check_modules(HWY_CONTRIB REQUIRED IMPORTED_TARGET GLOBAL libhwy-contrib)
telltale_layer(learn PUBLIC telltale_integer
               PRIVATE Eigen3::Eigen PkgConfig::HWY PkgConfig::HWY_CONTRIB ${LIBLINEAR} ${LIBSVM})
