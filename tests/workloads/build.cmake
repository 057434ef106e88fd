# All the Java that tests run, in one jar that every JDK can load.
file(GLOB workload_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.java)
cmake_path(REPLACE_FILENAME javac jar OUTPUT_VARIABLE jar)
add_custom_command(
  OUTPUT workloads.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf workload_classes
  COMMAND ${javac} --release 8 -Xlint:all,-options -Werror -encoding UTF-8 -d workload_classes ${workload_sources}
  COMMAND ${jar} cf workloads.jar -C workload_classes .
  DEPENDS ${workload_sources})
add_custom_target(workloads DEPENDS workloads.jar)
add_dependencies(jvm_tests workloads)
