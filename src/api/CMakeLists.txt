if(TELLTALE_SCORING_ONLY)
  telltale_layer(api SHARED PRIVATE telltale_explain WITHOUT /api/files/)
  target_compile_definitions(telltale_api PUBLIC TELLTALE_SCORING_ONLY)
else()
  telltale_layer(api SHARED PRIVATE telltale_formats telltale_watch)
endif()
add_library(telltale::telltale ALIAS telltale_api)

target_compile_features(telltale_api PUBLIC cxx_std_20)
target_compile_definitions(telltale_api PRIVATE TELLTALE_BUILDING_API)
target_link_options(telltale_api PRIVATE LINKER:--as-needed,--gc-sections,-z,defs
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# SOVERSION rises with any change to the layout of a public type.
set_target_properties(telltale_api PROPERTIES OUTPUT_NAME telltale EXPORT_NAME telltale
                      VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
