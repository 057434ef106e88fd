# How everything is compiled, the libraries that are linked in included.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
add_compile_options(-ffunction-sections -fdata-sections -fstack-protector-strong)

if(JVM_EXPORTER_SANITIZE)
  add_compile_options(-fsanitize=${JVM_EXPORTER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${JVM_EXPORTER_SANITIZE})
endif()

find_package(Threads REQUIRED)

add_library(project_options INTERFACE)
target_include_directories(project_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(project_options INTERFACE Threads::Threads)
# Designated initializers leave out fields on purpose.
target_compile_options(project_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${JVM_EXPORTER_WERROR}>:-Werror>)

# Parsing these is half the time that a small file takes. The linter works without them, and so finds a missing include.
set(common_headers <algorithm> <chrono> <functional> <map> <memory> <mutex> <optional> <span> <string> <vector>)

function(jvm_exporter_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
