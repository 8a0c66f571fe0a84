# Each script runs in a fresh folder outside the checkout. A sanitized library cannot be linked
# into their plain programs.
if(CMAKE_CROSSCOMPILING OR NOT TELLTALE_INSTALL OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
foreach(name aarch64_source completion installed_tree manual_pages packages scoring_only_subproject)
  add_test(NAME Install.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
  set_tests_properties(Install.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "source=${PROJECT_SOURCE_DIR};build=${PROJECT_BINARY_DIR}")
endforeach()
# Started first, as it is the longest.
set_tests_properties(Install.scoring_only_subproject PROPERTIES COST 100)
