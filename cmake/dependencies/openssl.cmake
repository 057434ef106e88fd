# Only the headers of OpenSSL 3: the library is loaded when TLS is configured. They are copied, so that a build for
# another glibc or processor does not see the rest of this machine's. Debian keeps the generated ones apart.
foreach(header ssl opensslconf)
  find_path(JVM_EXPORTER_OPENSSL_${header} openssl/${header}.h
            PATHS /usr/include /usr/include/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu REQUIRED)
  file(COPY ${JVM_EXPORTER_OPENSSL_${header}}/openssl DESTINATION ${PROJECT_BINARY_DIR}/openssl_headers)
endforeach()
jvm_exporter_header_library(openssl_headers ${PROJECT_BINARY_DIR}/openssl_headers)
list(APPEND exporter_libraries openssl_headers)
