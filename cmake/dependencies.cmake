# The libraries that are linked in. Each file in dependencies/ builds some, statically, and adds them to
# hooks_libraries or exporter_libraries.

include(FetchContent)

if(DEFINED ENV{XDG_CACHE_HOME})
  set(user_cache $ENV{XDG_CACHE_HOME})
else()
  set(user_cache $ENV{HOME}/.cache)
endif()
set(JVM_EXPORTER_SOURCES ${user_cache}/jvm_exporter/sources CACHE PATH "Where scripts/build unpacks Debian's sources")

# Sets <name>_SOURCE_DIR to Debian's source if the scripts fetched it, and otherwise to a clone of the upstream tag.
macro(jvm_exporter_fetch name repository tag)
  if(EXISTS ${JVM_EXPORTER_SOURCES}/${name})
    string(TOUPPER ${name} upper_name)
    set(FETCHCONTENT_SOURCE_DIR_${upper_name} ${JVM_EXPORTER_SOURCES}/${name})
  endif()
  # A SOURCE_SUBDIR that does not exist keeps the library's own build, and its install rules, out of ours.
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
                       GIT_SUBMODULES "" SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
endmacro()

function(jvm_exporter_header_library name)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${ARGN})
endfunction()

file(GLOB dependency_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/dependencies/*.cmake)
foreach(dependency_file ${dependency_files})
  include(${dependency_file})
endforeach()
