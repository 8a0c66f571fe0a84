if(TELLTALE_SCORING_ONLY)
  # A finding's reasons and places need only the model. The full explanation trains surrogates.
  telltale_layer(explain PUBLIC telltale_models WITHOUT /explain/perturb/ "/explanation\\.cpp$")
else()
  telltale_layer(explain PUBLIC telltale_learn PRIVATE Eigen3::Eigen)
endif()
