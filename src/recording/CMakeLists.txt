telltale_layer(recording PUBLIC telltale_base)
