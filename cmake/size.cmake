# The library's own pages are over half of the memory that it adds to a JVM, so what takes little of the time is
# compiled for size. The rest runs in a pause, on the application's threads, or for each series, attribute or stanza.

if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()

foreach(target metrics hooks exporter agent yaml civetweb)
  target_compile_options(${target} PRIVATE -Os)
endforeach()

file(GLOB fast_sources
  metrics/heap/*.cc metrics/incidents/event_store.cc metrics/model/*.cc
  hooks/jvmti/pause_watcher.cc hooks/jvmti/jvm_events.cc hooks/hotspot/*pause*.cc hooks/hotspot/*probe*.cc
  hooks/hotspot/g1_heap.cc hooks/hotspot/perf_data.cc hooks/hotspot/perf_space.cc hooks/hotspot/vm_memory.cc
  hooks/hotspot/vm_operation.cc hooks/evidence/stacks.cc hooks/process/fields.cc hooks/mbeans/wire.cc
  hooks/mbeans/survey.cc hooks/rules/bean.cc hooks/rules/series_table.cc hooks/patterns/triage.cc
  hooks/openj9/stanza*.cc exporter/scrape/assemble.cc
  exporter/format/text_encoder.cc exporter/format/protobuf_encoder.cc)
set_source_files_properties(${fast_sources} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
