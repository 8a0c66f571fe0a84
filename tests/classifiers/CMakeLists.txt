telltale_tests(classifiers telltale_report PkgConfig::HWY)
