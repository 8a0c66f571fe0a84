pkg_check_modules(HWY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
telltale_layer(features PUBLIC telltale_recording PRIVATE PkgConfig::HWY)

# FFTW is under the GPL. A scoring-only build can do without it, and then follows no spectra.
pkg_check_modules(FFTW IMPORTED_TARGET GLOBAL fftw3f)
if(FFTW_FOUND)
  target_link_libraries(telltale_features PRIVATE PkgConfig::FFTW)
elseif(TELLTALE_SCORING_ONLY)
  set_source_files_properties(spectra/fourier.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  message(FATAL_ERROR "FFTW was not found: install libfftw3-dev")
endif()
