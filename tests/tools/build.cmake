# Each file here is a program: name.cc becomes build/tests/name.
file(GLOB tool_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cc)
foreach(source ${tool_sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE exporter test_support)
endforeach()

add_test(NAME GeneratedDocs.AreCurrent COMMAND write_docs --check)
add_dependencies(soak agent workloads)
add_dependencies(differential agent workloads)
add_dependencies(leak_shapes agent workloads)
add_dependencies(sampling_cost agent workloads)
add_test(NAME Soak.ThirtySeconds COMMAND soak 30)
