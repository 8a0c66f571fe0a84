telltale_layer(explain PUBLIC telltale_learn PRIVATE Eigen3::Eigen)
