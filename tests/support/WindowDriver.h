#pragma once

#include "tests/support/Support.h"
#include "tests/support/WindowSuite.h"
#include "ui/panels/buffers/BufferTable.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/widgets/Strings.h"
#include "ui/window/MainWindow.h"

#include <QTest>

namespace kernelpad::test {

/// Works the real window by key and mouse, as a user does. Every model in it runs under QAbstractItemModelTester.
/// What cannot be done throws, which fails the test.
class WindowDriver
{
    /// The first member, since the window reads the settings as it is made.
    struct FreshSettings
    {
        FreshSettings();
    } m_settings;

public:
    /// Starts from empty settings, and waits until the window is idle.
    explicit WindowDriver(const std::filesystem::path &file = {}, const std::string &device = "pocl");

    template<typename Widget = QWidget>
    Widget &find(const QString &name = {})
    {
        auto *widget = window.findChild<Widget *>(name);
        if (!widget)
            fail(Status::BadInput, "the window has no '{}'", name.toStdString());
        return *widget;
    }

    CodeEditor &source() { return find<CodeEditor>("source"); }
    BufferTable &table() { return find<BufferTable>("cells"); }
    QString label(const QString &name);
    QString banner(const QString &name);
    /// The first cells of the buffer table, separated by spaces.
    QString cells(int count);
    QString argument(int row, int column);

    void press(const QKeySequence &keys);
    /// Into whatever has the focus. A line break is the Return key.
    static void type(const QString &text);
    /// Into the dialog that has just been asked for.
    static void typeInDialog(const QString &text);
    /// Clicks the visible button with this text.
    void click(const QString &text);
    static void clickCell(QAbstractItemView &view, int row, int column);
    void chooseFromMenu(const QString &text);
    void typeInField(const QString &name, const QString &text);
    void setArgument(int row, const QString &value);
    void pasteSource(const QString &text);
    void paste(const QString &text);
    /// Presses F5, and waits for the end.
    void run();

    static void waitUntil(const std::function<bool()> &condition);
    void waitUntilIdle();
    /// Answers the next modal dialogs, in turn, while `action` runs: a file's name, or a button's text.
    void answering(const QStringList &answers, const std::function<void()> &action);

    Scratch scratch;
    MainWindow window;

private:
    void activate();
};

} // namespace kernelpad::test
