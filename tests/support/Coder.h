#pragma once

#include "tests/support/WindowDriver.h"
#include "ui/panels/editor/CodeText.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/panels/editor/LiveDiagnostics.h"
#include "ui/state/PauseBuilder.h"

#include <QTreeWidget>

#include <csignal>

namespace kernelpad::test {

/// A user who writes code. Builds in pauses start switched off, so that what shows is the analyzer's.
struct Coder : WindowDriver
{
    explicit Coder(const std::filesystem::path &file = {}, const std::string &device = "pocl")
        : WindowDriver(file, device)
    {
        chooseFromMenu("Build in Pauses");
    }

    EditorPane &pane() { return find<EditorPane>(); }
    LiveDiagnostics &liveDiagnostics() { return find<LiveDiagnostics>(); }
    QString messageAt(int line) { return source().annotation(line - 1).simplified(); }
    QString tip() { return find("codeTip").isVisible() ? label("codeTip") : QString(); }
    CodePlace cursor() { return placeAt(pane().current(), caretIn(pane().current()), pane().currentFile().value()); }

    /// Replaces the source, with the cursor at the '|', and waits for what follows a pause.
    void write(const QString &text)
    {
        const qsizetype caret = text.indexOf('|');
        source().setFocus();
        source().setText(QString(text).remove(caret, 1));
        source().SendScintilla(CodeEditor::SCI_GOTOPOS, static_cast<long>(text.left(caret).toUtf8().size()));
        settle();
    }

    void settle()
    {
        waitUntil([this] { return liveDiagnostics().isCurrent() && !find<PauseBuilder>().isPending(); });
    }

    QStringList offers()
    {
        const auto &list = find<QTreeWidget>("completions");
        QStringList words;
        for (int row = 0; list.isVisible() && row < list.topLevelItemCount(); ++row)
            words += list.topLevelItem(row)->text(0);
        return words;
    }

    QStringList offersWith(const QString &word)
    {
        waitUntil([&] { return offers().contains(word); });
        return offers();
    }

    /// Those that this window has started.
    static void signalAnalyzers(int number)
    {
        int count = 0;
        for (const int child : childrenOf(static_cast<int>(QCoreApplication::applicationPid()))) {
            std::error_code error;
            if (std::filesystem::read_symlink(format("/proc/{}/exe", child), error).filename() == "kernelpad-analyzer")
                count += ::kill(child, number) == 0;
        }
        if (count == 0)
            fail(Status::BadInput, "no analyzer is running");
    }
};

} // namespace kernelpad::test
