# A project that builds Telltale as a part of itself, from the git URL or the folder it is given.
cmake_minimum_required(VERSION 3.24)
project(parent LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(telltale GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(telltale)

add_executable(score_stream ${telltale_SOURCE_DIR}/examples/score_stream.cpp)
target_link_libraries(score_stream PRIVATE telltale::telltale)
