# The programs for Windows. scripts/build-windows prepares what they need, and packs them.
foreach(target thymus_core thymus_widgets thymus_app)
    target_compile_definitions(${target} PUBLIC _USE_MATH_DEFINES)
    target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_PREFIX_PATH}/repaired)
endforeach()
# What the static libraries need, and do not say.
target_link_libraries(thymus_core PRIVATE ICU::uc z)

set(icon ${PROJECT_BINARY_DIR}/thymus.ico)
add_custom_command(OUTPUT ${icon} DEPENDS resources/icons/thymus.svg
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/windows/icon ${PROJECT_SOURCE_DIR}/resources/icons/thymus.svg ${icon})
configure_file(resources/windows/thymus.rc.in thymus.rc @ONLY)
set_source_files_properties(${PROJECT_BINARY_DIR}/thymus.rc PROPERTIES
    OBJECT_DEPENDS "${icon};${PROJECT_SOURCE_DIR}/resources/windows/thymus.manifest")

add_library(thymus_runtime OBJECT app/win32/mathematics.cpp app/win32/thread_exit.cpp ${PROJECT_BINARY_DIR}/thymus.rc)
target_link_libraries(thymus_runtime PUBLIC muslfused musl)
target_link_directories(thymus_runtime PUBLIC ${CMAKE_PREFIX_PATH}/lib)
# The stack of Linux, for which the limits on nesting were chosen.
target_link_options(thymus_runtime PUBLIC -s -Wl,--stack,8388608)
# These come first, so that they keep their own copies of the templates that we use too. See toolchain.cmake.
target_link_options(thymus_runtime PUBLIC "LINKER:--whole-archive"
    $<TARGET_FILE:TBB::tbb> $<TARGET_FILE:Qt6::Core> $<TARGET_FILE:Qt6::Gui> $<TARGET_FILE:Qt6::Widgets>
    $<TARGET_FILE:Qt6::Svg> "LINKER:--no-whole-archive")

function(thymus_windows_program target)
    target_link_libraries(${target} PRIVATE thymus_runtime)
    set_target_properties(${target} PROPERTIES qt_no_entrypoint ON)
endfunction()

thymus_windows_program(thymus)
target_sources(thymus PRIVATE app/win32/console.cpp)
set_target_properties(thymus PROPERTIES WIN32_EXECUTABLE ON)

add_executable(thymus_launcher app/win32/launcher.cpp)
target_link_options(thymus_launcher PRIVATE -s)
set_target_properties(thymus_launcher PROPERTIES OUTPUT_NAME thymus SUFFIX .com)
add_dependencies(thymus thymus_launcher)

install(TARGETS thymus thymus_launcher DESTINATION .)
install(DIRECTORY docs resources/samples DESTINATION .)
