# What `cmake --install` installs, and the tarball and .deb that cpack makes of it.

# Plain lib/, so that one -agentpath is right on every distribution and processor.
install(TARGETS agent cli LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/jvm_exporter.jar DESTINATION lib)

# Laid out as in the checkout, so that the links between documents hold.
set(share share/jvm_exporter)
install(FILES LICENSE DESTINATION ${share})
install(FILES README.md DESTINATION ${share} OPTIONAL)
# The two that are left out need a checkout.
install(DIRECTORY docs deploy DESTINATION ${share} REGEX "/deploy/(demo|docker)$" EXCLUDE)
install(DIRECTORY rules DESTINATION ${share} OPTIONAL)
install(DIRECTORY dashboards/json dashboards/provisioning DESTINATION ${share}/dashboards)
include(${CMAKE_CURRENT_LIST_DIR}/licenses.cmake)
jvm_exporter_install_licenses(${share}/licenses)

# Prometheus, Debian and Docker all use these names.
string(REPLACE x86_64 amd64 architecture ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 architecture ${architecture})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_FILE_NAME jvm_exporter-${PROJECT_VERSION}.linux-${architecture})
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_PACKAGE_CONTACT "The jvm_exporter authors <jvm_exporter@localhost>" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Prometheus exporter for the JVM")
set(CPACK_PACKAGE_DESCRIPTION "A JVMTI agent that answers even while its JVM is stopped, and a program that\n\
reads JVMs from outside, with alert rules and Grafana dashboards.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package/finish.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_NAME jvm-exporter)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libssl3)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/package/postinst ${CMAKE_CURRENT_LIST_DIR}/package/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
