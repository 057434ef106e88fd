jvm_exporter_fetch(yaml-cpp jbeder/yaml-cpp yaml-cpp-0.7.0)
file(GLOB yaml_sources ${yaml-cpp_SOURCE_DIR}/src/*.cpp)
add_library(yaml STATIC ${yaml_sources})
target_include_directories(yaml SYSTEM PUBLIC ${yaml-cpp_SOURCE_DIR}/include)
target_compile_definitions(yaml PUBLIC YAML_CPP_STATIC_DEFINE)
target_compile_options(yaml PRIVATE -w)
# One translation unit builds several times faster than its thirty.
set_target_properties(yaml PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
list(APPEND exporter_libraries yaml)
