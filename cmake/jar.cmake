# jvm_exporter.jar: the classes of exporter/jar/, and the agent for one processor or more.

set(JVM_EXPORTER_OTHER_AGENTS "" CACHE STRING "More libraries for the jar, each as PROCESSOR=FILE")

file(GLOB jar_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/exporter/jar/*.java)
set(premain_class ${PROJECT_BINARY_DIR}/jar_classes/jvmexporter/Premain.class)
# Not --release 8: Linker.java calls a later API where there is one, which through reflection would add 30 ms.
add_custom_command(
  OUTPUT ${premain_class}
  COMMAND ${CMAKE_COMMAND} -E rm -rf jar_classes
  COMMAND ${javac} -source 8 -target 8 -Xlint:all,-options $<$<BOOL:${JVM_EXPORTER_WERROR}>:-Werror>
          -d jar_classes ${jar_sources}
  DEPENDS ${jar_sources} COMMAND_EXPAND_LISTS)

cmake_path(REPLACE_FILENAME javac jar OUTPUT_VARIABLE jar_tool)
set(agents ${CMAKE_SYSTEM_PROCESSOR}=$<TARGET_FILE:agent> ${JVM_EXPORTER_OTHER_AGENTS})
list(TRANSFORM JVM_EXPORTER_OTHER_AGENTS REPLACE "^[^=]*=" "" OUTPUT_VARIABLE other_agent_files)
set(pack_jar ${CMAKE_CURRENT_LIST_DIR}/package/jar.cmake)
# It is packed whenever the agent is linked, so that it is never stale.
target_sources(agent PRIVATE ${premain_class})
set_property(TARGET agent APPEND PROPERTY LINK_DEPENDS ${premain_class} ${other_agent_files} ${pack_jar})
add_custom_command(
  TARGET agent POST_BUILD BYPRODUCTS jvm_exporter.jar
  COMMAND ${CMAKE_COMMAND} "-Dagents=${agents}" -Djar=${jar_tool} -Dversion=${PROJECT_VERSION} -P ${pack_jar}
  VERBATIM)
