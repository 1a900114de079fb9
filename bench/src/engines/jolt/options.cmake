# `joltc-sys` builds Jolt as for development. These options bring it as near to a shipped build as its C interface allows.
set(PROFILER_IN_DEBUG_AND_RELEASE OFF CACHE BOOL "")
set(GENERATE_DEBUG_SYMBOLS OFF CACHE BOOL "")
set(ENABLE_ALL_WARNINGS OFF CACHE BOOL "")
# Stands in for link-time optimisation, which `joltc-sys` turns off. Larger batches have clashing names.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 48 CACHE STRING "")
set_source_files_properties(JoltC/Test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
