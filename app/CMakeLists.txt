add_executable(thymus)
thymus_sources(thymus FOLDERS .)
thymus_optimise(thymus -O0)
target_link_libraries(thymus PRIVATE thymus_core Qt6::Core CLI11::CLI11 ICU::uc)
