# What `cmake --install` copies, and the .tar.gz and .deb that `cpack` makes of it.
include(CMakePackageConfigHelpers)
set(lull_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lull)
set(lull_data_folder ${CMAKE_INSTALL_DATADIR}/lull)
file(RELATIVE_PATH lull_bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(BUILD_SHARED_LIBS)
    set_target_properties(lull PROPERTIES INSTALL_RPATH $ORIGIN/${lull_bin_to_lib})
endif()

if(cJSON_FOUND)
    set(lull_json_flag -lcjson)
else()
    set(lull_json_flag -llull-cjson)
    list(APPEND lull_libraries lull_cjson)
    install(FILES ${cjson_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME LICENSE.cJSON)
endif()
install(TARGETS ${lull_libraries} lull_library lull_cli lull EXPORT lull)
install(EXPORT lull NAMESPACE lull:: FILE lull-targets.cmake DESTINATION ${lull_package_folder})
install(DIRECTORY include/lull TYPE INCLUDE)

configure_file(cmake/lull-config.cmake.in package/lull-config.cmake @ONLY)
write_basic_package_version_file(package/lull-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/lull-config.cmake ${PROJECT_BINARY_DIR}/package/lull-config-version.cmake
        DESTINATION ${lull_package_folder})

# The .pc files find the rest from their own place, so an unpacked .tar.gz works anywhere.
file(RELATIVE_PATH lull_lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name lull lull-cli)
    configure_file(cmake/${name}.pc.in package/${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

install(FILES cli/lull.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES docs/save.schema.json DESTINATION ${lull_data_folder})
install(DIRECTORY examples editors DESTINATION ${lull_data_folder} USE_SOURCE_PERMISSIONS
        PATTERN CMakeLists.txt EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_SOURCE_GENERATOR "")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "The Lull authors")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A C library and a command that run the routines of game characters.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    if(cJSON_FOUND)
        set(CPACK_DEBIAN_PACKAGE_DEPENDS libcjson-dev) # the static library links it
    endif()
    include(CPack)
endif()
