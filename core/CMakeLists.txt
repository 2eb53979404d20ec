foreach(folder base data notation source formats project protocol device worker engine)
    add_subdirectory(${folder})
endforeach()
