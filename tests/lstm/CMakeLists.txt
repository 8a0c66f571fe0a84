telltale_tests(lstm telltale_learn PkgConfig::HWY)
