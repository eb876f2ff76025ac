cmake_minimum_required(VERSION 3.16)
project(my_compiler CXX)

find_package(memplan 0.1 REQUIRED)

add_executable(plan_and_bind ../plan_and_bind.cpp)
target_link_libraries(plan_and_bind PRIVATE memplan::memplan)
