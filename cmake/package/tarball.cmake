# Puts the libraries that the command needs beside it, each with its package's copyright file.
set(root ${CPACK_TELLTALE_SYSROOT})
set(libraries ${tree}/${CPACK_TELLTALE_LIBDIR})
set(library ${libraries}/libtelltale.so.${CPACK_PACKAGE_VERSION})
set(folders ${root}/lib/${CPACK_TELLTALE_TRIPLET} ${root}/usr/lib/${CPACK_TELLTALE_TRIPLET})

# The C and C++ runtimes belong to the system, and a program that links the library has its own.
# In a cross-build, CMake warns of each library that it finds in the sysroot.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${tree}/bin/telltale LIBRARIES ${library}
     DIRECTORIES ${folders} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|resolv|gcc_s|stdc\\+\\+)\\.so")

file(GLOB contents ${root}/var/lib/dpkg/info/*.list)
file(MAKE_DIRECTORY ${libraries}/telltale ${tree}/share/doc/telltale/bundled)
foreach(path ${needed})
  cmake_path(GET path FILENAME soname)
  file(COPY_FILE ${path} ${libraries}/telltale/${soname})
  run(patchelf --set-rpath $ORIGIN ${libraries}/telltale/${soname})

  # Only the end of its path is sure to be as dpkg listed it, since /lib is a link to /usr/lib.
  file(REAL_PATH ${path} real)
  string(REGEX MATCH "/[^/]+/[^/]+$" ending ${real})
  execute_process(COMMAND grep --files-with-matches --fixed-strings ${ending} ${contents}
                  OUTPUT_VARIABLE list)
  if(NOT list MATCHES "/([^/:]+)(:[a-z0-9]+)?\\.list\n")
    message(FATAL_ERROR "No Debian package holds ${real}, so its terms are unknown")
  endif()
  file(COPY_FILE ${root}/usr/share/doc/${CMAKE_MATCH_1}/copyright
       ${tree}/share/doc/telltale/bundled/${CMAKE_MATCH_1}.copyright)
endforeach()
run(patchelf --set-rpath $ORIGIN/../${CPACK_TELLTALE_LIBDIR}/telltale ${tree}/bin/telltale)
run(patchelf --set-rpath $ORIGIN/telltale ${library})
