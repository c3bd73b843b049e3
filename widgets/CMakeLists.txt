include(${PROJECT_SOURCE_DIR}/resources/resources.cmake)

add_library(thymus_widgets STATIC)
thymus_sources(thymus_widgets FOLDERS . PRECOMPILE <QtWidgets>)
thymus_optimise(thymus_widgets ${THYMUS_UI_OPTIMISATION})
set_target_properties(thymus_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(thymus_widgets
    PUBLIC thymus_core Qt6::Widgets
    PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
thymus_embed_resources(thymus_widgets)
