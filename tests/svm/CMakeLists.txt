find_library(LIBSVM svm REQUIRED)
telltale_tests(svm telltale_learn PkgConfig::HWY nlohmann_json::nlohmann_json ${LIBSVM})
