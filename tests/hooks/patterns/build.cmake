# For PatternOracle.
add_dependencies(unit_tests workloads)
