jvm_exporter_fetch(pcre2 PCRE2Project/pcre2 pcre2-10.42)
set(pcre2_src ${pcre2_SOURCE_DIR}/src)

# Its defaults for a build without configure checks. They leave out the JIT, which would map executable memory.
configure_file(${pcre2_src}/config.h.generic ${pcre2_BINARY_DIR}/private/config.h COPYONLY)
configure_file(${pcre2_src}/pcre2.h.generic ${pcre2_BINARY_DIR}/include/pcre2.h COPYONLY)
configure_file(${pcre2_src}/pcre2_chartables.c.dist ${pcre2_BINARY_DIR}/pcre2_chartables.c COPYONLY)

set(pcre2_sources auto_possess compile context error extuni find_bracket match match_data newline ord2utf script_run
                  string_utils study tables ucd valid_utf xclass)
list(TRANSFORM pcre2_sources REPLACE ".+" "${pcre2_src}/pcre2_\\0.c")
add_library(pcre2 STATIC ${pcre2_sources} ${pcre2_BINARY_DIR}/pcre2_chartables.c)
target_include_directories(pcre2 SYSTEM PUBLIC ${pcre2_BINARY_DIR}/include PRIVATE ${pcre2_BINARY_DIR}/private ${pcre2_src})
target_compile_definitions(pcre2 PUBLIC PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC
                                 PRIVATE HAVE_CONFIG_H HAVE_MEMMOVE SUPPORT_UNICODE)
target_compile_options(pcre2 PRIVATE -w)
list(APPEND hooks_libraries pcre2)
