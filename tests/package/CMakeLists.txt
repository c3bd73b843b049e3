# A project of its own, which uses the installed core as any other program would.
cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES CXX)

find_package(Thymus REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE Thymus::core)
