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

set(server_jars zookeeper activemq-broker activemq-client geronimo-jms_1.1_spec geronimo-j2ee-management-1.1-spec
                hawtbuf slf4j-nop)
list(TRANSFORM server_jars REPLACE ".+" "/usr/share/java/\\0.jar")
list(JOIN server_jars : server_jars)
target_compile_definitions(test_support PUBLIC SERVER_JARS="${tomcat_jars}:${server_jars}")
file(GLOB server_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/servers/*.java)
add_custom_command(
  OUTPUT server_classes/Servers.class
  COMMAND ${javac} --release 11 -Xlint:all,-path,-classfile,-deprecation,-try -Werror -cp ${tomcat_jars}:${server_jars}
          -d server_classes ${server_sources}
  DEPENDS ${server_sources})

add_custom_target(workloads DEPENDS workloads.jar tomcat_classes/Shop.class server_classes/Servers.class)
add_dependencies(jvm_tests workloads)
