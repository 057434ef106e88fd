# Packs jvm_exporter.jar in the current folder. cmake/jar.cmake runs this, and sets its variables.

cmake_minimum_required(VERSION 3.25)

set(stage ${CMAKE_CURRENT_BINARY_DIR}/jar_stage)
file(REMOVE_RECURSE ${stage})
file(COPY jar_classes/ DESTINATION ${stage}/files)

foreach(agent ${agents})
  string(REGEX MATCH "^([^=]*)=(.*)" agent ${agent})
  set(library ${CMAKE_MATCH_2})
  # The folder is Java's os.name and os.arch.
  string(REPLACE x86_64 amd64 processor ${CMAKE_MATCH_1})
  set(staged ${stage}/files/Linux-${processor}/libjvm_exporter.so)
  configure_file(${library} ${staged} COPYONLY)
  # As in finish.cmake.
  file(RPATH_REMOVE FILE ${staged})
endforeach()

file(WRITE ${stage}/manifest "Premain-Class: jvmexporter.Premain\nAgent-Class: jvmexporter.Premain\n"
                             "Implementation-Title: jvm_exporter\nImplementation-Version: ${version}\n")
# Stored, because inflating the library would take longer than all the rest of the start.
execute_process(COMMAND ${jar} cf0m new.jar manifest -C files . WORKING_DIRECTORY ${stage} COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${stage}/new.jar ${CMAKE_CURRENT_BINARY_DIR}/jvm_exporter.jar)
file(REMOVE_RECURSE ${stage})
