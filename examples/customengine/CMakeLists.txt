cmake_minimum_required(VERSION 3.21)
project(tumble CXX)

set(CMAKE_CXX_STANDARD 17)
set(sdk "${CMAKE_CURRENT_SOURCE_DIR}/../../sdk")
include("${sdk}/cmake/PhysbedReflect.cmake")
find_package(Threads REQUIRED)

add_library(engine STATIC engine/actors.cpp engine/level.cpp engine/solver.cpp engine/world.cpp)
target_include_directories(engine PUBLIC "${sdk}")
target_link_libraries(engine PUBLIC Threads::Threads)
physbed_reflect(engine HEADERS engine/world.h NOTES tumble.notes SCHEMA "${CMAKE_CURRENT_BINARY_DIR}/tumble.schema.json")

add_executable(tumble game.cpp)
target_link_libraries(tumble PRIVATE engine)

add_executable(tumble_host host.cpp)
target_link_libraries(tumble_host PRIVATE engine)
