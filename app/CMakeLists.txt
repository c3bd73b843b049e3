add_library(thymus_app STATIC)
thymus_sources(thymus_app FOLDERS commands window)
thymus_optimise(thymus_app ${THYMUS_UI_OPTIMISATION})
set_target_properties(thymus_app PROPERTIES AUTOMOC ON)
target_link_libraries(thymus_app PUBLIC thymus_widgets PRIVATE CLI11::CLI11 ICU::uc)

add_executable(thymus main.cpp)
thymus_sources(thymus)
# The linker keeps the first copy of a template that it meets, and the core's copies are the optimised ones.
target_sources(thymus PRIVATE $<TARGET_OBJECTS:thymus_core>)
set_target_properties(thymus PROPERTIES DISABLE_PRECOMPILE_HEADERS ON UNITY_BUILD OFF)
target_link_libraries(thymus PRIVATE thymus_app)
