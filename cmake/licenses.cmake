# Collects the licences of what is linked in. There is no list to keep: they come with the sources that the files in
# dependencies/ fetch, and a file there that yields no licence stops the build.

function(jvm_exporter_install_licenses destination)
  # These link nothing of anyone else's.
  set(exempt jni openssl status_page)
  set(libraries "")
  foreach(dependency_file ${dependency_files})
    cmake_path(GET dependency_file STEM stem)
    file(STRINGS ${dependency_file} fetches REGEX "^ *jvm_exporter_fetch\\(")
    if(NOT fetches AND NOT stem IN_LIST exempt)
      message(FATAL_ERROR "${dependency_file} does not call jvm_exporter_fetch, so its licence is unknown. "
                          "If it links no third-party code, exempt it in ${CMAKE_CURRENT_FUNCTION_LIST_FILE}.")
    endif()
    foreach(fetch ${fetches})
      string(REGEX MATCH "\\(([^ ]+) +([^ ]+)" unused ${fetch})
      set(name ${CMAKE_MATCH_1})
      string(APPEND libraries "| ${name} | https://github.com/${CMAKE_MATCH_2} |\n")
      FetchContent_GetProperties(${name} SOURCE_DIR source)
      # Upstream's, then those of Debian's source and binary packages.
      file(GLOB texts LIST_DIRECTORIES false
           ${source}/LICEN[CS]* ${source}/COPYING* ${source}/debian/copyright ${source}/usr/share/doc/*/copyright)
      if(NOT texts)
        message(FATAL_ERROR "There is no licence file in ${source}, and the packages need that of ${name}.")
      endif()
      foreach(text ${texts})
        cmake_path(GET text FILENAME text_name)
        file(REAL_PATH ${text} text)
        install(FILES ${text} DESTINATION ${destination}/${name} RENAME ${text_name})
      endforeach()
    endforeach()
  endforeach()

  # Where conda-forge, Fedora and Debian keep the terms of GCC's runtime. They ask for no notice, so none may be found.
  cmake_path(SET compiler_share NORMALIZE ${CMAKE_CXX_COMPILER}/../../share)
  file(GLOB runtime_texts ${compiler_share}/licenses/gcc/*RUNTIME* ${compiler_share}/doc/gcc-*-base/copyright)
  install(FILES ${runtime_texts} DESTINATION ${destination}/gcc-runtime)

  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package/licenses.md.in licenses/README.md @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/licenses/README.md DESTINATION ${destination})
endfunction()
