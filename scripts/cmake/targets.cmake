# Gives a target every source under the listed folders, the project's warnings, and precompiled headers.
# Highway's *_kernel.cpp files include themselves once for each instruction set, so they stay apart.
function(thymus_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PRECOMPILE")
    foreach(folder IN LISTS arg_FOLDERS)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
            string(REGEX MATCH "^[^/]+/" group ${relative})
            string(MAKE_C_IDENTIFIER "${target}_${group}" group)
            if(source MATCHES "_kernel\\.cpp$")
                set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
            else()
                set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
            endif()
        endforeach()
    endforeach()

    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    # oneTBB has a function called emit.
    target_compile_definitions(${target} PRIVATE QT_NO_EMIT THYMUS_VERSION="${PROJECT_VERSION}")
    if(Qt6_VERSION VERSION_GREATER_EQUAL 6.5)
        # What replaces the calls that later versions deprecate is not in Qt 6.4.
        target_compile_definitions(${target} PRIVATE QT_WARN_DEPRECATED_UP_TO=0x060400)
    endif()
    if(NOT MSVC)
        # GCC 12 reports overlaps that are not there in std::string (its bug 105329).
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    endif()
    set_target_properties(${target} PROPERTIES
        COMPILE_WARNING_AS_ERROR ${THYMUS_WERROR} UNITY_BUILD ${THYMUS_UNITY} UNITY_BUILD_MODE GROUP)
    if(NOT THYMUS_UNITY)
        target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <memory>
            <mutex> <numeric> <random> <span> <stop_token> <nlohmann/json.hpp> ${arg_PRECOMPILE})
    endif()
endfunction()

# For code whose speed does not matter, and which compiles several times faster so.
function(thymus_optimise target level)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
    endif()
endfunction()
