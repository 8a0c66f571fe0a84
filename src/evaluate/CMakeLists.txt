telltale_layer(evaluate PUBLIC telltale_learn)
