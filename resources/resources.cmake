# Embeds the style sheet, the samples, the manual, and the Bootstrap icons that icons.txt lists.
function(thymus_embed_resources target)
    set(folder ${PROJECT_SOURCE_DIR}/resources)
    set(made ${CMAKE_CURRENT_BINARY_DIR}/icons)
    find_path(BOOTSTRAP_ICONS play-fill.svg PATH_SUFFIXES share/bootstrap-icons/svg REQUIRED)

    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/icons.txt)
    file(STRINGS ${folder}/icons.txt names)
    foreach(name IN LISTS names)
        configure_file(${BOOTSTRAP_ICONS}/${name}.svg ${made}/${name}.svg COPYONLY)
        list(APPEND icons ${made}/${name}.svg)
    endforeach()
    # A style sheet cannot colour an image, so its few icons are coloured here.
    foreach(entry light/chevron-down:5F6B7E light/chevron-up:5F6B7E light/check-lg:FFFFFF
                  dark/chevron-down:9AA5B5 dark/chevron-up:9AA5B5 dark/check-lg:0D1320)
        string(REGEX MATCH "(.*)/(.*):(.*)" entry ${entry})
        file(READ ${BOOTSTRAP_ICONS}/${CMAKE_MATCH_2}.svg svg)
        string(REPLACE "fill=\"currentColor\"" "fill=\"#${CMAKE_MATCH_3}\" stroke=\"#${CMAKE_MATCH_3}\"" svg "${svg}")
        file(CONFIGURE OUTPUT ${made}/${CMAKE_MATCH_1}/${CMAKE_MATCH_2}.svg CONTENT "${svg}" @ONLY)
        list(APPEND icons ${made}/${CMAKE_MATCH_1}/${CMAKE_MATCH_2}.svg)
    endforeach()
    qt_add_resources(${target} icons PREFIX /icons BASE ${made} FILES ${icons})

    file(GLOB own CONFIGURE_DEPENDS ${folder}/icons/* ${folder}/themes/* ${folder}/samples/*)
    qt_add_resources(${target} own PREFIX / BASE ${folder} FILES ${own})
    file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
    qt_add_resources(${target} manual PREFIX /docs BASE ${PROJECT_SOURCE_DIR}/docs FILES ${manual})
endfunction()
