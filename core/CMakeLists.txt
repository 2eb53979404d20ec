set(json nlohmann_json::nlohmann_json)
set(toml tomlplusplus::tomlplusplus)

kernelpad_library(base FOLDERS base PUBLIC Threads::Threads PRIVATE ${json})
# Only fmt's headers: Text.cpp holds its one compiled copy, so the worker needs no libfmt beside it.
target_include_directories(kernelpad_base SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(base/Text.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)

kernelpad_library(model FOLDERS model PUBLIC kernelpad_base)
kernelpad_library(display FOLDERS model/display PUBLIC kernelpad_model)
kernelpad_library(ipc FOLDERS ipc PUBLIC kernelpad_model PRIVATE ${json})
kernelpad_library(languages FOLDERS languages languages/cuda languages/opencl PUBLIC kernelpad_model)
kernelpad_library(notation FOLDERS notation PUBLIC kernelpad_model)
kernelpad_library(formats FOLDERS formats PUBLIC kernelpad_model PRIVATE Qt6::Gui PkgConfig::libzip PkgConfig::libxml2)
kernelpad_library(project FOLDERS project
    PUBLIC kernelpad_languages kernelpad_notation kernelpad_formats PRIVATE ${json} ${toml})
kernelpad_library(engine QT FOLDERS engine engine/python PUBLIC kernelpad_project kernelpad_ipc Qt6::Core
    PRIVATE ${json})

kernelpad_library(check FOLDERS features/check PUBLIC kernelpad_engine PRIVATE ${json})
kernelpad_library(measure FOLDERS features/measure PUBLIC kernelpad_check PRIVATE ${json} SQLite::SQLite3 dtl::dtl)
kernelpad_library(tune FOLDERS features/tune PUBLIC kernelpad_measure PRIVATE ${json} ZLIB::ZLIB)
kernelpad_library(compiled FOLDERS features/compiled PUBLIC kernelpad_tune PRIVATE ${json})
kernelpad_library(advise FOLDERS features/advise PUBLIC kernelpad_compiled PRIVATE ${json})
kernelpad_library(labs FOLDERS features/labs features/labs/authoring features/labs/classes
    PUBLIC kernelpad_advise PRIVATE ${json} ${toml})
kernelpad_library(export FOLDERS features/export PUBLIC kernelpad_labs)
kernelpad_library(share FOLDERS features/share PUBLIC kernelpad_export PRIVATE ${json})
kernelpad_library(capture FOLDERS features/capture PUBLIC kernelpad_share PRIVATE ${json})
add_library(kernelpad_features ALIAS kernelpad_capture) # The last one brings the others.

kernelpad_library(runtimes FOLDERS runtimes runtimes/cuda runtimes/execution runtimes/opencl
    PUBLIC kernelpad_languages OpenCL::OpenCL PRIVATE ${CMAKE_DL_LIBS})

foreach(target kernelpad_display kernelpad_notation)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3>) # GCC vectorises few loops below this.
endforeach()

add_subdirectory(helpers)
add_subdirectory(library)
