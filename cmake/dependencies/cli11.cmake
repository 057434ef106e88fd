jvm_exporter_fetch(cli11 CLIUtils/CLI11 v2.1.2)
jvm_exporter_header_library(cli11 ${cli11_SOURCE_DIR}/include)
