# Debian's libpfm4-dev has no pkg-config file.
find_library(PFM_LIBRARY pfm REQUIRED)
telltale_layer(sensors PUBLIC telltale_recording PRIVATE ${PFM_LIBRARY})
