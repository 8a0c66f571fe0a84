# CPack runs this between installing and packing.
set(tree ${CPACK_TEMPORARY_DIRECTORY})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(CPACK_GENERATOR STREQUAL "DEB")
  include(${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/tarball.cmake)
endif()
run(chmod -R u=rwX,go=rX ${tree})
