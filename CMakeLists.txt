cmake_minimum_required(VERSION 3.25)
project(jvm_exporter VERSION 0.1.0 LANGUAGES C CXX)

option(JVM_EXPORTER_TESTS "Build the tests" OFF)
option(JVM_EXPORTER_WERROR "Treat warnings as errors" OFF)
set(JVM_EXPORTER_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

# Each folder is a library of all that is in it, and depends only on the one before.
jvm_exporter_sources(metrics_sources metrics)
add_library(metrics STATIC ${metrics_sources})
target_link_libraries(metrics PUBLIC project_options prometheus-cpp::core utfcpp)

jvm_exporter_sources(hooks_sources hooks)
add_library(hooks STATIC ${hooks_sources})
target_link_libraries(hooks PUBLIC metrics jni_headers ${hooks_libraries} ${CMAKE_DL_LIBS})

include(cmake/mbean_classes.cmake)

jvm_exporter_sources(exporter_sources exporter)
list(FILTER exporter_sources EXCLUDE REGEX "/(entry_points|musl|main)\\.cc$")
add_library(exporter STATIC ${exporter_sources})
target_link_libraries(exporter PUBLIC hooks ${exporter_libraries})
target_compile_definitions(exporter PUBLIC JVM_EXPORTER_VERSION="${PROJECT_VERSION}")

foreach(library metrics hooks exporter)
  target_precompile_headers(${library} PRIVATE ${common_headers})
endforeach()

include(cmake/artifacts.cmake)
include(cmake/size.cmake)

if(JVM_EXPORTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
