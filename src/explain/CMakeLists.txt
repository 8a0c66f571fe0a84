telltale_layer(explain PUBLIC telltale_learn)
