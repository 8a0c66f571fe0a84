telltale_tests(sensors telltale_sensors ${CMAKE_DL_LIBS})
