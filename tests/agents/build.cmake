# Each file here is a second agent or a preloaded library for tests: name.cc becomes build/tests/libname.so.
file(GLOB test_agent_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cc)
foreach(source ${test_agent_sources})
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE project_options jni_headers ${CMAKE_DL_LIBS})
  add_dependencies(jvm_tests ${name})
endforeach()
