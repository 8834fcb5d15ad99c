# Every NAME.c here is a program, built as examples/NAME on the public API alone.
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE lull::cli lull::lull Threads::Threads $<$<BOOL:${UNIX}>:m>)
endforeach()

file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
    cmake_path(GET project PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
