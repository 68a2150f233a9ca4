# add_subdirectory(path/to/physbed/sdk physbed)
# target_link_libraries(mygame PRIVATE physbed::physbed)
cmake_minimum_required(VERSION 3.16)
project(physbed_sdk LANGUAGES CXX)

option(PHYSBED_OFF "Compile physbed's SDK to nothing" OFF)

find_package(Threads REQUIRED)

add_library(physbed_sdk INTERFACE)
add_library(physbed::physbed ALIAS physbed_sdk)
target_include_directories(physbed_sdk SYSTEM INTERFACE "${CMAKE_CURRENT_LIST_DIR}")
target_compile_features(physbed_sdk INTERFACE cxx_std_17)
if(PHYSBED_OFF)
  target_compile_definitions(physbed_sdk INTERFACE PHYSBED_OFF)
else()
  target_link_libraries(physbed_sdk INTERFACE Threads::Threads $<$<PLATFORM_ID:Windows>:ws2_32>)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/cmake/PhysbedReflect.cmake")
