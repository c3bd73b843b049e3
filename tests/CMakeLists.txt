find_package(rapidcheck REQUIRED)

add_executable(thymus_tests)
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS support core widgets app)
file(GLOB fuzzing CONFIGURE_DEPENDS fuzz/*.cpp)
target_sources(thymus_tests PRIVATE ${fuzzing})
set_source_files_properties(${fuzzing} PROPERTIES UNITY_GROUP thymus_tests_fuzz)
thymus_sources(thymus_tests FOLDERS ${folders} PRECOMPILE <QtWidgets> <QTest> <rapidcheck.h>)
# As one unit, the core's tests have more names than an object file for Windows can hold.
file(GLOB_RECURSE reading CONFIGURE_DEPENDS core/io/*.cpp)
set_source_files_properties(${reading} PROPERTIES UNITY_GROUP thymus_tests_io)
thymus_optimise(thymus_tests -O0)
set_target_properties(thymus_tests PROPERTIES AUTOMOC ON)
set_property(SOURCE support/tables.cpp PROPERTY COMPILE_DEFINITIONS THYMUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_property(SOURCE support/tables.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(thymus_tests PRIVATE thymus_app Qt6::Test rapidcheck)
add_dependencies(thymus_tests thymus)
if(WIN32)
    thymus_windows_program(thymus_tests)
    target_compile_options(thymus_tests PRIVATE -Wa,-mbig-obj)
    set_target_properties(thymus_tests PROPERTIES CROSSCOMPILING_EMULATOR wine)
    qt_import_plugins(thymus_tests INCLUDE Qt6::QOffscreenIntegrationPlugin)
endif()

add_executable(thymus_window_benchmark EXCLUDE_FROM_ALL benchmarks/window_benchmark.cpp support/window_driver.cpp)
thymus_sources(thymus_window_benchmark)
thymus_optimise(thymus_window_benchmark ${THYMUS_UI_OPTIMISATION})
set_target_properties(thymus_window_benchmark PROPERTIES DISABLE_PRECOMPILE_HEADERS ON UNITY_BUILD OFF)
target_link_libraries(thymus_window_benchmark PRIVATE thymus_app Qt6::Test)

# Each class named in a THYMUS_TEST line is one CTest test.
get_target_property(sources thymus_tests SOURCES)
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source IN LISTS sources)
    file(STRINGS ${source} registrations REGEX "^THYMUS_TEST\\(")
    foreach(registration IN LISTS registrations)
        string(REGEX REPLACE "^THYMUS_TEST\\(([A-Za-z0-9]+)\\).*" "\\1" name ${registration})
        add_test(NAME ${name} COMMAND thymus_tests ${name} -silent)
    endforeach()
endforeach()

# The driver is always compiled, so that it stays in step. Linking it takes clang: see scripts/fuzz.
add_library(thymus_fuzz_driver OBJECT fuzz/driver/libfuzzer.cpp)
target_include_directories(thymus_fuzz_driver PUBLIC ${PROJECT_SOURCE_DIR})
if(THYMUS_FUZZ)
    target_compile_options(thymus_core PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(thymus_fuzz fuzz/targets.cpp fuzz/json_damage.cpp support/workbook.cpp)
    target_link_libraries(thymus_fuzz PRIVATE thymus_fuzz_driver thymus_core Qt6::Core)
    target_link_options(thymus_fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(WIN32)
    return()
endif()

# Installs the core, and builds and runs the example against it.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
set(iris ${PROJECT_SOURCE_DIR}/resources/samples/iris.csv)
add_test(NAME InstallCore COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix} --component development)
add_test(NAME PackageExample COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/package ${CMAKE_CURRENT_BINARY_DIR}/package
    --build-generator ${CMAKE_GENERATOR}
    --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
    --test-command example ${iris} ${iris})
set_tests_properties(InstallCore PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(PackageExample PROPERTIES FIXTURES_REQUIRED installed
    PASS_REGULAR_EXPRESSION "Iris-setosa.*Iris-versicolor.*Iris-virginica")
