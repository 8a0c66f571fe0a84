find_package(fmt REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)
telltale_layer(base PUBLIC fmt::fmt Threads::Threads)
