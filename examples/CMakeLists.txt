cmake_minimum_required(VERSION 3.24)
project(score_stream LANGUAGES CXX)

find_package(telltale 0.3 REQUIRED)
add_executable(score_stream score_stream.cpp)
target_link_libraries(score_stream PRIVATE telltale::telltale)
