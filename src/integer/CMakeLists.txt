telltale_layer(integer PUBLIC telltale_models)
