include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS thymus)
install(FILES resources/desktop/thymus.desktop DESTINATION ${data}/applications)
install(FILES resources/desktop/thymus.xml DESTINATION ${data}/mime/packages)
install(FILES resources/desktop/thymus.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/desktop/completion.bash DESTINATION ${data}/bash-completion/completions RENAME thymus)
install(FILES resources/icons/thymus.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(DIRECTORY resources/samples DESTINATION ${data}/thymus)
install(DIRECTORY docs/ DESTINATION ${data}/doc/thymus)
install(FILES LICENSE DESTINATION ${data}/doc/thymus RENAME copyright)

# The core, for find_package(Thymus).
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Thymus)
set_target_properties(thymus_core PROPERTIES EXPORT_NAME core)
target_include_directories(thymus_core INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/thymus>)
target_compile_features(thymus_core INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
install(TARGETS thymus_core EXPORT ThymusTargets COMPONENT development)
install(EXPORT ThymusTargets NAMESPACE Thymus:: DESTINATION ${package} COMPONENT development)
install(DIRECTORY core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/thymus COMPONENT development FILES_MATCHING PATTERN *.h)
write_basic_package_version_file(ThymusConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES scripts/cmake/ThymusConfig.cmake scripts/cmake/core_dependencies.cmake
    ${PROJECT_BINARY_DIR}/ThymusConfigVersion.cmake
    DESTINATION ${package} COMPONENT development)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME thymus)
set(CPACK_PACKAGE_CONTACT "The Thymus maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Trains, compares and explains naive Bayes models, attribute weightings,
boosted trees and Bayesian networks, in a window and on the command line.")
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} Thymus program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Plug-ins and fonts are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-roboto-unhinted")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-wqy-microhei, qt6-image-formats-plugins")
include(CPack)
