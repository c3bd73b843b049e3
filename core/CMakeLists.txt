add_library(thymus_core STATIC)
thymus_sources(thymus_core FOLDERS . PRECOMPILE <QString>)
get_target_property(core_sources thymus_core SOURCES)
set(source_hash ${CMAKE_CURRENT_BINARY_DIR}/source_hash.cpp)
add_custom_command(OUTPUT ${source_hash} DEPENDS ${core_sources}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${source_hash}
            -P ${PROJECT_SOURCE_DIR}/scripts/cmake/source_hash.cmake)
target_sources(thymus_core PRIVATE ${source_hash})
# Qt needs position-independent code, in which GCC would otherwise inline no function that others can call.
target_compile_options(thymus_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
# A fused multiply and add rounds differently, and only some processors have one.
target_compile_options(thymus_core PRIVATE -ffp-contract=off)
target_link_libraries(thymus_core
    PUBLIC Boost::headers nlohmann_json::nlohmann_json
    PRIVATE Qt6::Core Qt6::Gui TBB::tbb ICU::uc ICU::i18n Eigen3::Eigen FastFloat::fast_float
            PkgConfig::Highway PkgConfig::Readers ${READSTAT_LIBRARY} ${XLSXWRITER_LIBRARY} PkgConfig::Zip ${STEMMER_LIBRARY})
