find_library(LIBLINEAR linear REQUIRED)
telltale_layer(learn PUBLIC telltale_models PRIVATE ${LIBLINEAR})
