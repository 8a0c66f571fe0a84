telltale_tests(learn telltale_report PkgConfig::HWY)
