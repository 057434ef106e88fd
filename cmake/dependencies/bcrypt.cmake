# Only the bcrypt file of libxcrypt. These definitions stand in for the crypt-port.h that its configure script completes.
jvm_exporter_fetch(libxcrypt besser82/libxcrypt v4.4.33)
add_library(bcrypt STATIC ${libxcrypt_SOURCE_DIR}/lib/crypt-bcrypt.c)
target_compile_definitions(bcrypt PUBLIC ALG_SPECIFIC_SIZE=8192 CRYPT_OUTPUT_SIZE=384
  PRIVATE _CRYPT_PORT_H INCLUDE_bcrypt=1 XCRYPT_USE_BIGENDIAN=__BYTE_ORDER__==__ORDER_BIG_ENDIAN__)
target_compile_options(bcrypt PRIVATE -w "-DARG_UNUSED(x)=x" -includeassert.h -includestdbool.h -includestdint.h
  -includestring.h)
list(APPEND exporter_libraries bcrypt)
