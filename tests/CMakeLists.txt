find_package(GTest REQUIRED)
include(GoogleTest)

# The tests are not what is being measured, and they compile in half the time unoptimised.
add_compile_options(-O0)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cc)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)

add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC metrics GTest::gmock)
target_compile_definitions(test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

# Tests under jvm/ run the artifacts, with real JVMs and servers. The rest call the code in their own process.
set(unit_sources ${test_sources})
set(jvm_sources ${test_sources})
list(FILTER unit_sources EXCLUDE REGEX "/tests/jvm/")
list(FILTER jvm_sources INCLUDE REGEX "/tests/jvm/")

add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE exporter test_support GTest::gmock_main)
add_executable(jvm_tests ${jvm_sources})
target_link_libraries(jvm_tests PRIVATE test_support GTest::gmock_main)
add_dependencies(jvm_tests agent cli)

foreach(target test_support unit_tests jvm_tests)
  target_precompile_headers(${target} PRIVATE ${common_headers} <filesystem> <gmock/gmock.h>)
endforeach()

foreach(kind unit jvm)
  gtest_discover_tests(${kind}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       TEST_FILTER -Alone.*:Slow.* PROPERTIES LABELS ${kind} TIMEOUT 300)
endforeach()
add_test(NAME Alone COMMAND jvm_tests --gtest_filter=Alone.*)
set_tests_properties(Alone PROPERTIES LABELS jvm TIMEOUT 300 RUN_SERIAL ON)

# A folder has a build.cmake for whatever in it is not a *_test.cc file.
file(GLOB_RECURSE folder_builds CONFIGURE_DEPENDS build.cmake)
foreach(folder_build ${folder_builds})
  include(${folder_build})
endforeach()
