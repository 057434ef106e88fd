# The drills are run by scripts/drill, and their recordings are replayed by a test.
add_library(drills STATIC ${CMAKE_CURRENT_LIST_DIR}/drills.cc ${CMAKE_CURRENT_LIST_DIR}/recording.cc
                          ${CMAKE_CURRENT_LIST_DIR}/stage.cc)
target_link_libraries(drills PUBLIC test_support)
target_link_libraries(jvm_tests PRIVATE drills)

add_executable(drill ${CMAKE_CURRENT_LIST_DIR}/main.cc)
target_link_libraries(drill PRIVATE drills)
add_dependencies(drill agent cli workloads)
