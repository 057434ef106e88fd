# The files that users run.

add_library(agent MODULE exporter/agent/entry_points.cc)
target_link_libraries(agent PRIVATE exporter)
# Nothing but the entry points is visible, so that our C++ runtime never meets the application's. The JVM closes an
# agent whose attach failed, and nodelete keeps the code under any thread that was started by then.
target_link_options(agent PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/agent.map LINKER:--exclude-libs,ALL LINKER:-z,nodelete
  LINKER:--wrap=__cxa_atexit)
# By this name a second copy of the library finds the first.
target_link_options(agent PRIVATE LINKER:-soname,libjvm_exporter.so)

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h JVM_EXPORTER_ON_GLIBC)
if(JVM_EXPORTER_ON_GLIBC AND NOT JVM_EXPORTER_SANITIZE)
  target_sources(agent PRIVATE exporter/agent/musl.cc)
  # musl has no file by the name of glibc's loader. So -lc is made to mean the C library alone, and the loader's symbols
  # are left for whichever loader runs.
  file(CONFIGURE OUTPUT without_loader/libc.so CONTENT "GROUP(libc.so.6 libc_nonshared.a)\n")
  target_link_options(agent PRIVATE -L${PROJECT_BINARY_DIR}/without_loader
    LINKER:--ignore-unresolved-symbol=__tls_get_addr,--ignore-unresolved-symbol=__stack_chk_guard)
endif()

add_executable(cli exporter/cli/main.cc)
target_link_libraries(cli PRIVATE exporter cli11)

foreach(artifact agent cli)
  set_target_properties(${artifact} PROPERTIES OUTPUT_NAME jvm_exporter)
  target_link_options(${artifact} PRIVATE LINKER:--gc-sections LINKER:--as-needed LINKER:-z,relro,-z,now,-z,noexecstack)
  if(NOT JVM_EXPORTER_SANITIZE)
    target_link_options(${artifact} PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,defs)
    # Symbols stay, so that a JVM's crash log names our functions. A C++ runtime may come with debug information.
    target_link_options(${artifact} PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/jar.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/packaging.cmake)
