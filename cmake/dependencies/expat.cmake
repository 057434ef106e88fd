jvm_exporter_fetch(expat libexpat/libexpat R_2_7_1)
set(expat_lib ${expat_SOURCE_DIR}/expat/lib)

# In place of its configure checks, which would choose functions that glibc 2.17 lacks. DTDs and namespaces stay out.
if(CMAKE_C_BYTE_ORDER STREQUAL BIG_ENDIAN)
  set(expat_byte_order 4321)
else()
  set(expat_byte_order 1234)
endif()
file(CONFIGURE OUTPUT ${expat_BINARY_DIR}/expat_config.h CONTENT [[
#define BYTEORDER @expat_byte_order@
#define XML_DEV_URANDOM 1
#define XML_CONTEXT_BYTES 1024
#define XML_GE 0
]])

add_library(expat STATIC ${expat_lib}/xmlparse.c ${expat_lib}/xmlrole.c ${expat_lib}/xmltok.c)
target_include_directories(expat SYSTEM PUBLIC ${expat_lib} PRIVATE ${expat_BINARY_DIR})
target_compile_options(expat PRIVATE -w -fno-strict-aliasing)
list(APPEND hooks_libraries expat)
