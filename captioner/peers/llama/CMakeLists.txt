# Builds the llama.cpp peer, and the gauge of the CPU's limits, for this CPU. LLAMA is llama.cpp's source.
cmake_minimum_required(VERSION 3.18)
project(peers C CXX)
set(BUILD_SHARED_LIBS OFF)
set(LLAMA_BUILD_MTMD ON CACHE BOOL "")
add_subdirectory(${LLAMA} llama EXCLUDE_FROM_ALL)

add_executable(llama-greedy greedy.cpp)
target_link_libraries(llama-greedy mtmd llama)

find_package(OpenMP REQUIRED)
add_executable(cpu-limits limits.cpp)
target_compile_options(cpu-limits PRIVATE -march=native)
target_link_libraries(cpu-limits OpenMP::OpenMP_CXX)
