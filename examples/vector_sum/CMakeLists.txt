# cmake -B build -DCMAKE_PREFIX_PATH=<where Galileo is installed> && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(vector_sum C)
find_package(Galileo 0.1 REQUIRED)

add_executable(vector_sum main.c)
target_link_libraries(vector_sum PRIVATE Galileo::galileo)
galileo_add_kernel(vector_sum sum.cl EMBED TYPES f32 i32)
