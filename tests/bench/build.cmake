# Only scripts/bench builds these. Each name_bench.cc is a Google Benchmark program; side_by_side/ runs real JVMs.
find_package(benchmark REQUIRED)
add_custom_target(benchmarks)

file(GLOB bench_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*_bench.cc)
foreach(source ${bench_sources})
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE -O2)
  target_link_libraries(${name} PRIVATE exporter test_support benchmark::benchmark)
  add_dependencies(benchmarks ${name})
endforeach()

jvm_exporter_sources(side_by_side_sources tests/bench/side_by_side)
add_executable(side_by_side EXCLUDE_FROM_ALL ${side_by_side_sources})
target_link_libraries(side_by_side PRIVATE test_support)
add_dependencies(side_by_side agent workloads freeze_agent hook_timer_agent)
add_dependencies(benchmarks side_by_side)
