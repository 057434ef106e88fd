jvm_exporter_fetch(protozero mapbox/protozero v1.7.1)
# Upstream's layout, then that of Debian's package.
jvm_exporter_header_library(protozero ${protozero_SOURCE_DIR}/include ${protozero_SOURCE_DIR}/usr/include)
list(APPEND exporter_libraries protozero)
