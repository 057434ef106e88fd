jvm_exporter_fetch(nlohmann-json nlohmann/json v3.11.2)
# Upstream's layout, then that of Debian's package.
jvm_exporter_header_library(json ${nlohmann-json_SOURCE_DIR}/include ${nlohmann-json_SOURCE_DIR}/usr/include)
list(APPEND exporter_libraries json)
