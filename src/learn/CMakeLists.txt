find_library(LIBLINEAR linear REQUIRED)
find_library(LIBSVM svm REQUIRED)
telltale_layer(learn PUBLIC telltale_models PRIVATE ${LIBLINEAR} ${LIBSVM})
