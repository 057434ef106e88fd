jvm_exporter_fetch(utfcpp nemtrif/utfcpp v3.2.3)
# Upstream's layout, then that of Debian's package.
jvm_exporter_header_library(utfcpp ${utfcpp_SOURCE_DIR}/source ${utfcpp_SOURCE_DIR}/usr/include/utf8cpp)
