telltale_tests(monitor telltale_formats telltale_learn PkgConfig::HWY)
