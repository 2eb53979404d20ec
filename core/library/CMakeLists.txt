# The library that is installed. It holds the worker's own code, and shows only what its header declares.
add_library(kernelpad_compute SHARED)
kernelpad_sources(kernelpad_compute .)
add_library(Kernelpad::Compute ALIAS kernelpad_compute)
target_link_libraries(kernelpad_compute PUBLIC OpenCL::OpenCL PRIVATE kernelpad_runtimes kernelpad_ipc)
target_include_directories(kernelpad_compute PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(kernelpad_compute INTERFACE cxx_std_17)
target_link_options(kernelpad_compute PRIVATE -Wl,-z,defs "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(kernelpad_compute PROPERTIES
    OUTPUT_NAME KernelpadCompute EXPORT_NAME Compute VERSION ${PROJECT_VERSION} SOVERSION 2
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The library looks for the analyzer in a folder beside itself.
if(TARGET kernelpad-analyzer)
    add_dependencies(kernelpad_compute kernelpad-analyzer)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kernelpad")
    file(CREATE_LINK "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kernelpad-analyzer"
        "${PROJECT_BINARY_DIR}/lib/kernelpad/kernelpad-analyzer" SYMBOLIC)
    install(TARGETS kernelpad-analyzer DESTINATION "${CMAKE_INSTALL_LIBDIR}/kernelpad" COMPONENT Compute)
endif()

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Kernelpad")
write_basic_package_version_file(KernelpadConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS kernelpad_compute EXPORT KernelpadTargets LIBRARY COMPONENT Compute)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT Compute)
install(EXPORT KernelpadTargets NAMESPACE Kernelpad:: DESTINATION "${package_folder}" COMPONENT Compute)
install(FILES KernelpadConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/KernelpadConfigVersion.cmake"
    DESTINATION "${package_folder}" COMPONENT Compute)
