# What is installed, in the components App, Worker, Instructor and Compute, and the Debian packages of them.

# The programs find each other in one folder, and are linked into the PATH.
set(programs "${CMAKE_INSTALL_LIBEXECDIR}/kernelpad")
file(RELATIVE_PATH programs_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/kernelpad")
function(install_program target component)
    install(TARGETS ${target} DESTINATION "${programs}" COMPONENT ${component})
    file(CREATE_LINK "${programs_from_bin}/${target}" "${CMAKE_CURRENT_BINARY_DIR}/${target}" SYMBOLIC)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${target}" TYPE BIN COMPONENT ${component})
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${target}.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
    install(FILES copyright DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/${target}" COMPONENT ${component})
endfunction()
install_program(kernelpad App)
install_program(kernelpad-worker Worker)
foreach(helper kernelpad-analyzer kernelpad-tracer kernelpad-capture)
    if(TARGET ${helper})
        install(TARGETS ${helper} DESTINATION "${programs}" COMPONENT App)
    endif()
endforeach()

install(FILES ../core/helpers/python/kernelpad-python.py DESTINATION "${programs}" COMPONENT App)

set(share "${CMAKE_INSTALL_DATAROOTDIR}")
set(instructors_files "/(solution[.][a-z]+|hidden[.]toml|wrong(/.*)?)$")
install(DIRECTORY ../kernels/labs DESTINATION "${share}/kernelpad" COMPONENT App REGEX "${instructors_files}" EXCLUDE)
install(DIRECTORY ../kernels/labs DESTINATION "${share}/kernelpad" COMPONENT Instructor EXCLUDE_FROM_ALL
    FILES_MATCHING REGEX "${instructors_files}")
install(FILES copyright DESTINATION "${share}/doc/kernelpad-instructor" COMPONENT Instructor EXCLUDE_FROM_ALL)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/kernelpad/translations" DESTINATION "${share}/kernelpad" COMPONENT App OPTIONAL)
install(DIRECTORY ../docs DESTINATION "${share}/doc/kernelpad" COMPONENT App)
install(FILES ../README.md ../CHANGELOG.md DESTINATION "${share}/doc/kernelpad" COMPONENT App)
install(FILES kernelpad.desktop DESTINATION "${share}/applications" COMPONENT App)
install(FILES kernelpad.svg DESTINATION "${share}/icons/hicolor/scalable/apps" COMPONENT App)
install(FILES kernelpad.xml DESTINATION "${share}/mime/packages" COMPONENT App)
install(FILES kernelpad.bash DESTINATION "${share}/bash-completion/completions" RENAME kernelpad COMPONENT App)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT kernelpad.1.gz kernelpad-worker.1.gz
    COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/manual.py" $<TARGET_FILE:kernelpad> "${CMAKE_CURRENT_BINARY_DIR}"
    DEPENDS kernelpad "${PROJECT_SOURCE_DIR}/tools/manual.py" VERBATIM)
add_custom_target(manual ALL DEPENDS kernelpad.1.gz)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Kernelpad project")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_COMPONENTS_ALL App Worker Instructor)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_APP_PACKAGE_NAME kernelpad)
set(CPACK_DEBIAN_APP_DESCRIPTION
    "Runs, checks, measures and tunes kernels with no host code, and has a course\nof labs that check themselves.")
# These are loaded or started at run time. The plugin is built for one release of Oclgrind.
set(CPACK_DEBIAN_APP_PACKAGE_DEPENDS "kernelpad-worker (= ${PROJECT_VERSION}), pocl-opencl-icd | opencl-icd, \
oclgrind (>= 21.10), oclgrind (<< 21.11), qt6-qpa-plugins, libqt6svg6, libsqlite3-0 (>= 3.36), fonts-dejavu-core, bubblewrap")
set(CPACK_DEBIAN_APP_PACKAGE_RECOMMENDS "pocl-opencl-icd, openssh-client, binutils, clang-15, libclc-15")

set(CPACK_DEBIAN_WORKER_PACKAGE_NAME kernelpad-worker)
set(CPACK_DEBIAN_WORKER_DESCRIPTION "The part that drives a device. Alone, it lends a server's GPU through ssh or Slurm.")
set(CPACK_DEBIAN_WORKER_PACKAGE_RECOMMENDS "bubblewrap")
set(CPACK_DEBIAN_WORKER_PACKAGE_SUGGESTS "opencl-icd")

set(CPACK_DEBIAN_INSTRUCTOR_PACKAGE_NAME kernelpad-instructor)
set(CPACK_DEBIAN_INSTRUCTOR_DESCRIPTION "The solutions and the hidden cases of the course. Keep it off the machines\nthat students use.")
set(CPACK_DEBIAN_INSTRUCTOR_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_INSTRUCTOR_PACKAGE_DEPENDS "kernelpad (= ${PROJECT_VERSION})")
include(CPack)
