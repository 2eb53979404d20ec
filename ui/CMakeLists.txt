kernelpad_library(ui QT
    FOLDERS state widgets window panels/advise panels/arguments panels/buffers panels/buffers/views panels/capture
        panels/check panels/compiled panels/devices panels/editor panels/labs panels/measure panels/output panels/tune
    PUBLIC kernelpad_features kernelpad_display Qt6::Widgets QScintilla::QScintilla
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::DBus Qt6::PrintSupport)
target_precompile_headers(kernelpad_ui PRIVATE <QtWidgets> <qcustomplot.h> <filesystem> <stop_token> <fmt/core.h>)

file(GLOB_RECURSE gallery CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/gallery/*" "${PROJECT_SOURCE_DIR}/kernels/ladder/*"
    "${PROJECT_SOURCE_DIR}/kernels/broken/*" "${PROJECT_SOURCE_DIR}/kernels/cuda/*")
qt_add_resources(kernelpad_ui gallery PREFIX / BASE "${PROJECT_SOURCE_DIR}/kernels" FILES ${gallery})
file(GLOB_RECURSE texts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/*")
qt_add_resources(kernelpad_ui texts PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources"
    FILES ${texts})
qt_add_resources(kernelpad_ui icon PREFIX /icons BASE "${PROJECT_SOURCE_DIR}/packaging"
    FILES "${PROJECT_SOURCE_DIR}/packaging/kernelpad.svg")
qt_add_resources(kernelpad_ui manual PREFIX / BASE "${PROJECT_SOURCE_DIR}" FILES "${PROJECT_SOURCE_DIR}/docs/values.md"
    "${PROJECT_SOURCE_DIR}/docs/arguments.md" "${PROJECT_SOURCE_DIR}/docs/data-files.md")
