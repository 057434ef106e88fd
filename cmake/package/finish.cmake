# cpack runs this once the files of a package are staged, and before it packs them.

cmake_minimum_required(VERSION 3.25)

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(artifacts ${prefix}/lib/libjvm_exporter.so ${prefix}/bin/jvm_exporter)

# conda-forge's compiler adds its own folder, where the agent must not look for libraries on another machine.
foreach(artifact ${artifacts})
  file(RPATH_REMOVE FILE ${artifact})
endforeach()

execute_process(COMMAND ${CPACK_READELF_EXECUTABLE} --version-info ${artifacts} OUTPUT_VARIABLE version_info
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "GLIBC_[0-9.]+" glibc_versions "${version_info}")
list(SORT glibc_versions COMPARE NATURAL)
list(GET glibc_versions -1 glibc)
string(REPLACE GLIBC_ "" glibc ${glibc})

if(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${glibc})")
  # The unit names /usr/bin, so it is in place only here.
  file(GLOB units ${prefix}/share/jvm_exporter/deploy/systemd/*.service)
  file(COPY ${units} DESTINATION ${prefix}/lib/systemd/system)
  file(WRITE ${prefix}/share/doc/jvm-exporter/copyright
       "jvm_exporter is under the Apache License 2.0: see /usr/share/common-licenses/Apache-2.0.\n"
       "The licences of the libraries that are linked in are in /usr/share/jvm_exporter/licenses.\n")
else()
  message("${CPACK_PACKAGE_FILE_NAME} needs glibc ${glibc} or later.")
endif()
