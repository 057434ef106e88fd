# All the Java that tests run, in one jar that every JDK can load.
file(GLOB workload_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.java)
cmake_path(REPLACE_FILENAME javac jar OUTPUT_VARIABLE jar)
add_custom_command(
  OUTPUT workloads.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf workload_classes
  COMMAND ${javac} --release 8 -Xlint:all,-options -Werror -encoding UTF-8 -d workload_classes ${workload_sources}
  COMMAND ${jar} cf workloads.jar -C workload_classes .
  DEPENDS ${workload_sources})

# What Tomcat deprecates varies with its updates.
set(tomcat_jars /usr/share/java/tomcat10-embed-core.jar:/usr/share/java/tomcat10-annotations-api.jar)
target_compile_definitions(test_support PUBLIC TOMCAT_JARS="${tomcat_jars}")
add_custom_command(
  OUTPUT tomcat_classes/Shop.class
  COMMAND ${javac} --release 11 -Xlint:all,-path,-classfile,-deprecation -Werror -cp ${tomcat_jars} -d tomcat_classes
          ${CMAKE_CURRENT_LIST_DIR}/tomcat/Shop.java
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/tomcat/Shop.java)

add_custom_target(workloads DEPENDS workloads.jar tomcat_classes/Shop.class)
add_dependencies(jvm_tests workloads)
