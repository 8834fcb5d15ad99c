# The dollhouse, built as examples/dollhouse/dollhouse when SDL2 is found (Debian: libsdl2-dev).
find_package(SDL2 CONFIG QUIET)
if(NOT SDL2_FOUND)
    message(STATUS "SDL2 was not found, so the dollhouse is not built")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(dollhouse ${sources})
target_link_libraries(dollhouse PRIVATE lull::lull SDL2::SDL2 $<$<BOOL:${UNIX}>:m>)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH examples)
target_compile_definitions(dollhouse PRIVATE SDL_MAIN_HANDLED EXAMPLES_FOLDER="${examples}")
