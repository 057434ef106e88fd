# Compiled through exporter/http/civetweb_extension.c, which includes civetweb.c.
jvm_exporter_fetch(civetweb civetweb/civetweb v1.15)
add_library(civetweb STATIC ${PROJECT_SOURCE_DIR}/exporter/http/civetweb_extension.c)
target_include_directories(civetweb SYSTEM PUBLIC ${civetweb_SOURCE_DIR}/include PRIVATE ${civetweb_SOURCE_DIR}/src)
target_include_directories(civetweb PRIVATE ${PROJECT_SOURCE_DIR})
# The quantum is how long a waiting worker takes to notice that the server is stopping, in milliseconds.
target_compile_definitions(civetweb PUBLIC CIVETWEB_API= SSL_LIB="libssl.so.3" PRIVATE CRYPTO_LIB="libcrypto.so.3"
  OPENSSL_API_3_0 NO_FILES NO_CGI NO_CACHING USE_IPV6 USE_STACK_SIZE=524288 SOCKET_TIMEOUT_QUANTUM=200 _GNU_SOURCE)
target_compile_options(civetweb PRIVATE -w)
target_link_libraries(civetweb PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
list(APPEND exporter_libraries civetweb)
