# civetweb.patch says what it changes, and why. It is applied to a copy.
jvm_exporter_fetch(civetweb civetweb/civetweb v1.15)
find_program(JVM_EXPORTER_PATCH patch REQUIRED)
set(civetweb_patch ${CMAKE_CURRENT_LIST_DIR}/civetweb.patch)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${civetweb_patch})
foreach(file src/civetweb.c include/civetweb.h)
  configure_file(${civetweb_SOURCE_DIR}/${file} ${civetweb_BINARY_DIR}/staged/${file} COPYONLY)
endforeach()
execute_process(COMMAND ${JVM_EXPORTER_PATCH} --quiet --strip=1 --input=${civetweb_patch}
                WORKING_DIRECTORY ${civetweb_BINARY_DIR}/staged COMMAND_ERROR_IS_FATAL ANY)
# Only what has changed is compiled again.
foreach(file src/civetweb.c include/civetweb.h)
  cmake_path(GET file FILENAME name)
  file(COPY_FILE ${civetweb_BINARY_DIR}/staged/${file} ${civetweb_BINARY_DIR}/${name} ONLY_IF_DIFFERENT)
endforeach()

add_library(civetweb STATIC ${civetweb_BINARY_DIR}/civetweb.c)
target_include_directories(civetweb SYSTEM PUBLIC ${civetweb_BINARY_DIR} PRIVATE ${civetweb_SOURCE_DIR}/src)
# The quantum is how often a worker that waits for a client looks at its deadline, in milliseconds.
target_compile_definitions(civetweb PUBLIC CIVETWEB_API= SSL_LIB="libssl.so.3" PRIVATE CRYPTO_LIB="libcrypto.so.3"
  OPENSSL_API_3_0 NO_FILES NO_CGI NO_CACHING NO_THREAD_NAME USE_IPV6 USE_STACK_SIZE=524288 SOCKET_TIMEOUT_QUANTUM=200
  _GNU_SOURCE)
# With NO_THREAD_NAME it forgets that header, which newer compilers refuse.
target_compile_options(civetweb PRIVATE -w -include sys/sendfile.h)
target_link_libraries(civetweb PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
list(APPEND exporter_libraries civetweb)
