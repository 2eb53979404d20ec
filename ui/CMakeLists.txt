kernelpad_library(ui QT
    SOURCES
        arguments/ArgumentModel.cpp arguments/ArgumentsPage.cpp arguments/NamedValueModel.cpp arguments/OptionsPage.cpp
        arguments/ScalarSlider.cpp arguments/ScriptBuffers.cpp arguments/StudyPages.cpp
        buffers/BufferModel.cpp buffers/BufferPanel.cpp buffers/BufferTable.cpp buffers/BufferViews.cpp
        buffers/BufferSaver.cpp buffers/CellText.cpp buffers/DataFiles.cpp buffers/ExpectMenu.cpp
        buffers/ExpectationRow.cpp buffers/FillDialog.cpp buffers/FillMenu.cpp buffers/MarkLegend.cpp
        buffers/BufferSides.cpp buffers/StepBar.cpp buffers/ViewBar.cpp
        charts/ChartPanel.cpp charts/ChartStyle.cpp charts/ChartTabs.cpp charts/ChartView.cpp charts/HeatMap.cpp
        charts/HistoryPanel.cpp charts/ProfilePanel.cpp charts/RooflinePanel.cpp charts/ScalingPanel.cpp
        charts/TimeChart.cpp charts/TimelineChart.cpp charts/TimelinePanel.cpp charts/TuningPanel.cpp
        common/Background.cpp common/Banner.cpp common/Fields.cpp common/FolderField.cpp common/Icons.cpp
        common/MarkdownView.cpp common/RowTable.cpp common/Segments.cpp common/Theme.cpp common/Widgets.cpp
        common/Style.cpp common/TabOrder.cpp common/Translations.cpp
        devices/DevicePage.cpp devices/DevicePicker.cpp devices/Remotes.cpp devices/RemotesDialog.cpp
        document/Autosave.cpp document/DocumentRecovery.cpp document/HistoryStore.cpp
        document/Course.cpp document/Document.cpp document/Gallery.cpp document/Inspector.cpp document/LabRunner.cpp
        document/Notebook.cpp document/SaveQueue.cpp document/Workbench.cpp
        document/AheadBuild.cpp document/DocumentFiles.cpp document/PasteWatcher.cpp document/PauseBuilder.cpp document/RunChecker.cpp
        editor/CodeText.cpp editor/CodeTips.cpp editor/Completer.cpp editor/HeaderTabs.cpp editor/Navigator.cpp
        editor/OutsideChanges.cpp editor/Reviewer.cpp editor/Vocabulary.cpp window/CodeCommands.cpp
        editor/CodeEditor.cpp editor/CostMargin.cpp editor/EditorPane.cpp editor/FindBar.cpp editor/Lexer.cpp
        editor/BulkEdits.cpp editor/LuaLexer.cpp editor/OpenClLexer.cpp
        inspector/CostPage.cpp inspector/FindingsPage.cpp inspector/IndexGrid.cpp inspector/InspectorPage.cpp
        inspector/InspectorPanel.cpp inspector/ItemsPage.cpp inspector/LaneDiagram.cpp inspector/LocalMemoryView.cpp
        inspector/MemoryPage.cpp inspector/StepsPage.cpp
        labs/CaseDialog.cpp labs/CoursePage.cpp labs/GradeView.cpp labs/InstructorDialog.cpp labs/LabPage.cpp
        output/BuildLogPanel.cpp output/DiagnosticModel.cpp output/KernelPanel.cpp output/PrintfPanel.cpp
        views/Chart.cpp views/ColourScale.cpp views/Figure.cpp views/HistogramView.cpp views/LayoutView.cpp
        views/MarkStyle.cpp views/PictureView.cpp views/PlotView.cpp
        window/Actions.cpp window/CaseOpener.cpp window/Dialogs.cpp window/FileCommands.cpp window/FileDrops.cpp
        window/Dividers.cpp window/ProjectorMode.cpp window/RecoveryBanner.cpp window/ThemeMenu.cpp
        window/VerdictBadge.cpp
        window/HostCommands.cpp window/InspectorLinks.cpp window/LabCommands.cpp window/MainWindow.cpp window/StatusLine.cpp
    PUBLIC kernelpad_engine kernelpad_views Qt6::Widgets QScintilla::QScintilla
    PRIVATE kernelpad_formats QCustomPlotQt6::QCustomPlotQt6 Qt6::DBus Qt6::PrintSupport)
target_precompile_headers(kernelpad_ui PRIVATE <QtWidgets> <qcustomplot.h> <filesystem> <stop_token> <fmt/core.h>)

file(GLOB_RECURSE gallery CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/gallery/*" "${PROJECT_SOURCE_DIR}/kernels/ladder/*"
    "${PROJECT_SOURCE_DIR}/kernels/broken/*")
qt_add_resources(kernelpad_ui gallery PREFIX / BASE "${PROJECT_SOURCE_DIR}/kernels" FILES ${gallery})
file(GLOB texts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/*")
qt_add_resources(kernelpad_ui texts PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources"
    FILES ${texts})
qt_add_resources(kernelpad_ui manual PREFIX / BASE "${PROJECT_SOURCE_DIR}" FILES "${PROJECT_SOURCE_DIR}/docs/values.md"
    "${PROJECT_SOURCE_DIR}/docs/arguments.md" "${PROJECT_SOURCE_DIR}/docs/data-files.md")
