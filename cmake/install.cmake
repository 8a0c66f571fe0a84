# What `cmake --install` puts under a prefix. It writes nothing outside it, and the tree can be
# moved. The target `installable` builds all that it takes.
if(NOT TELLTALE_INSTALL)
  return()
endif()
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(generated ${PROJECT_BINARY_DIR}/generated)

install(TARGETS telltale_api EXPORT telltale INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/telltale TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/telltale)
install(EXPORT telltale NAMESPACE telltale:: FILE telltale-targets.cmake
        DESTINATION ${package_folder})
configure_package_config_file(cmake/telltale-config.cmake.in ${generated}/telltale-config.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/telltale-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/telltale-config.cmake ${generated}/telltale-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(TELLTALE_SCORING_ONLY)
  set(definitions -DTELLTALE_SCORING_ONLY)
endif()
configure_file(cmake/telltale.pc.in ${generated}/telltale.pc @ONLY)
install(FILES ${generated}/telltale.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TELLTALE_SCORING_ONLY)
  add_custom_target(installable DEPENDS telltale_api)
  return()
endif()

install(TARGETS telltale)

# In a cross-build, CMake runs the command through the toolchain's emulator.
set(completions ${generated}/bash/telltale ${generated}/zsh/_telltale ${generated}/fish/telltale.fish)
add_custom_command(
  OUTPUT ${generated}/man1/telltale.1 ${completions}
  DEPENDS telltale
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${generated}/man1
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}/bash ${generated}/zsh ${generated}/fish
  COMMAND telltale manual -o ${generated}/man1
  COMMAND telltale completion bash > ${generated}/bash/telltale
  COMMAND telltale completion zsh > ${generated}/zsh/_telltale
  COMMAND telltale completion fish > ${generated}/fish/telltale.fish)
add_custom_target(installable ALL DEPENDS telltale_api ${completions})
install(DIRECTORY ${generated}/man1 TYPE MAN)
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${generated}/bash/telltale DESTINATION ${data}/bash-completion/completions)
install(FILES ${generated}/zsh/_telltale DESTINATION ${data}/zsh/site-functions)
install(FILES ${generated}/fish/telltale.fish DESTINATION ${data}/fish/vendor_completions.d)

install(FILES README.md CHANGELOG.md packaging/copyright TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# These name /usr/bin and /etc, so only the Debian package puts them in force.
install(DIRECTORY packaging/ DESTINATION ${data}/telltale
        REGEX "/packaging/(debian|copyright)$" EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
