# Tests an installed copy, from C++ and under the address sanitizer. Name its folder in CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.21)
project(prall_tests LANGUAGES CXX)
find_package(prall 0.1 REQUIRED)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror -fsanitize=address,undefined
  -fno-sanitize-recover -ffp-contract=off)
add_link_options(-fsanitize=address,undefined)

add_library(cases OBJECT bodies.cpp errors.cpp main.cpp queries.cpp worlds.cpp)
target_link_libraries(cases PRIVATE prall::prall)
add_executable(with_shared $<TARGET_OBJECTS:cases>)
target_link_libraries(with_shared PRIVATE prall::prall)
add_executable(with_static $<TARGET_OBJECTS:cases>)
target_link_libraries(with_static PRIVATE prall::static)
