telltale_tests(formats telltale_formats ZLIB::ZLIB PkgConfig::zstd LibArchive::LibArchive)
