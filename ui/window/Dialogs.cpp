#include "ui/window/Dialogs.h"

#include "ui/state/AppState.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/Settings.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QTextFrame>

namespace kernelpad {
namespace {

constexpr double shortestLimit = 0.1;
constexpr double longestLimit = 86400;

struct Texts
{
    Q_DECLARE_TR_FUNCTIONS(Dialogs)
};

} // namespace

void restoreTimeLimits(AppState &state)
{
    const auto read = [](const Setting<double> &setting, double fallback) {
        const double seconds = setting.get();
        return seconds >= shortestLimit ? seconds : fallback;
    };
    state.jobs().setLimits(
        {read(settings::buildSeconds, TimeLimits().build), read(settings::runSeconds, TimeLimits().run)});
}

void showTimeLimitsDialog(AppState &state, QWidget *parent)
{
    QDialog *dialog = makeDialog(Texts::tr("Time Limits"), parent);
    auto *form = new QFormLayout(dialog);
    form->addRow(new QLabel(Texts::tr("Work that takes longer than this is stopped.")));
    const auto addLimit = [&](const QString &label, double seconds) {
        auto *box = new QDoubleSpinBox;
        box->setRange(shortestLimit, longestLimit);
        box->setDecimals(1);
        box->setSuffix(Texts::tr(" s"));
        box->setValue(seconds);
        form->addRow(label, box);
        return box;
    };
    QDoubleSpinBox *run = addLimit(Texts::tr("One &run"), state.jobs().limits().run);
    QDoubleSpinBox *build = addLimit(Texts::tr("One &build, or filling the buffers"), state.jobs().limits().build);
    addOkAndCancel(*dialog, *form);
    QObject::connect(dialog, &QDialog::accepted, &state, [&state, run, build] {
        settings::runSeconds.set(run->value());
        settings::buildSeconds.set(build->value());
        state.jobs().setLimits({build->value(), run->value()});
    });
    run->setFocus();
    run->selectAll();
    dialog->open();
}

void showInterpreterDialog(QWidget *parent)
{
    QDialog *dialog = makeDialog(Texts::tr("Python Interpreter"), parent);
    auto *form = new QFormLayout(dialog);
    form->addRow(new QLabel(Texts::tr("It runs the functions that python: values name, and it needs NumPy.\n"
                                      "If this is empty, the Python of the active environment is used.")));
    auto *program = new QLineEdit(settings::pythonInterpreter.get());
    program->setPlaceholderText(qString(usualInterpreter()));
    form->addRow(Texts::tr("&Program"), program);
    addOkAndCancel(*dialog, *form);
    QObject::connect(dialog, &QDialog::accepted, dialog,
                     [program] { settings::pythonInterpreter.set(program->text().trimmed()); });
    program->setFocus();
    program->selectAll();
    dialog->open();
}

void showNotationHelp(QWidget *parent)
{
    QDialog *dialog = makeDialog(Texts::tr("Values and Expressions"), parent);
    auto *page = new MarkdownView(QStringLiteral("manual"));
    page->setAccessibleName(dialog->windowTitle());
    QString manual;
    for (const auto *name : {"values", "arguments", "data-files"})
        manual += resourceText(QStringLiteral(":/docs/%1.md").arg(QLatin1String(name))) + u'\n';
    page->showPage(manual);
    makeColumn(dialog)->addWidget(page);
    dialog->resize(860, 620);
    dialog->show();
}

void showAbout(QWidget *parent)
{
    QMessageBox::about(
        parent, Texts::tr("About Kernelpad"),
        Texts::tr("<h3>Kernelpad %1</h3><p>A playground for OpenCL and CUDA kernels.</p><p>Free software under the GNU "
                  "General Public License, version 3. It uses Qt, QScintilla and QCustomPlot.</p>")
            .arg(QApplication::applicationVersion()));
}

} // namespace kernelpad
