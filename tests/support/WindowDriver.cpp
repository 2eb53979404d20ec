#include "tests/support/WindowDriver.h"

#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Settings.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QSettings>
#include <QTimer>

namespace kernelpad::test {
namespace {

QString withoutMnemonic(QString text)
{
    return text.remove(u'&').trimmed();
}

void clickButtonIn(QWidget &parent, const QString &text)
{
    QCoreApplication::processEvents(); // Lays out what has just appeared.
    for (QAbstractButton *button : parent.findChildren<QAbstractButton *>()) {
        if (button->isVisible() && button->isEnabled() && withoutMnemonic(button->text()) == text)
            return QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
    }
    fail(Status::BadInput, "there is no button '{}' to click", text.toStdString());
}

} // namespace

WindowDriver::WindowDriver(const std::filesystem::path &file, const std::string &device)
{
    for (QAbstractItemModel *model : window.findChildren<QAbstractItemModel *>()) {
        if (QByteArray(model->metaObject()->className()).startsWith("kernelpad::"))
            new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::Fatal, model);
    }
    window.setWindowState({});
    window.resize(1366, 740);
    window.show();
    activate();
    if (file.empty() && settings::exampleAtRestart.get().isEmpty())
        settings::exampleAtRestart.set(QStringLiteral("Vector add"));
    window.start(file, device);
    waitUntilIdle();
}

WindowDriver::FreshSettings::FreshSettings()
{
    QCoreApplication::setOrganizationName(QStringLiteral("kernelpad-tests"));
    QSettings().clear();
    static const QtMessageHandler next =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &text) {
            if (!text.startsWith(u"This plugin does not support")) // The offscreen platform says so for every window.
                next(type, context, text);
        });
    QLocale::setDefault(QLocale::c());
}

void WindowDriver::activate()
{
    if (!QApplication::activeModalWidget() && !window.isActiveWindow()) {
        window.activateWindow();
        waitUntil([this] { return window.isActiveWindow(); });
    }
}

QString WindowDriver::label(const QString &name)
{
    return find<QLabel>(name).text();
}

QString WindowDriver::banner(const QString &name)
{
    return find<Banner>(name).message();
}

QString WindowDriver::cells(int count)
{
    const BufferModel &model = table().cells();
    QStringList texts;
    for (int index = 0; index < count && model.columnCount() > 0; ++index)
        texts += model.index(index / model.columnCount(), index % model.columnCount()).data().toString();
    return texts.join(u' ').trimmed();
}

QString WindowDriver::argument(int row, int column)
{
    return find<ArgumentModel>().index(row, column).data().toString();
}

void WindowDriver::press(const QKeySequence &keys)
{
    activate();
    QWidget *focus = QApplication::focusWidget();
    QTest::keyClick(focus ? focus : &window, keys[0].key(), keys[0].keyboardModifiers());
    QCoreApplication::processEvents();
}

void WindowDriver::type(const QString &text)
{
    for (const QChar character : text) {
        waitUntil(QApplication::focusWidget);
        if (character == u'\n')
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        else
            QTest::keyClick(QApplication::focusWidget(), character.toLatin1());
    }
    QCoreApplication::processEvents();
}

void WindowDriver::typeInDialog(const QString &text)
{
    waitUntil([] { return QApplication::activeModalWidget() && QApplication::activeModalWidget()->isActiveWindow(); });
    type(text);
}

void WindowDriver::click(const QString &text)
{
    clickButtonIn(window, text);
}

void WindowDriver::clickCell(QAbstractItemView &view, int row, int column)
{
    QCoreApplication::processEvents();
    if (!view.isVisible())
        fail(Status::BadInput, "the view '{}' is hidden", view.objectName().toStdString());
    view.setFocus();
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(row, column)).center());
}

void WindowDriver::chooseFromMenu(const QString &text)
{
    // From the last menu on, so that the gallery's Histogram is found before the view's.
    for (QList<QAction *> waiting = window.menuBar()->actions(); !waiting.isEmpty();) {
        QAction *action = waiting.takeLast();
        if (!action->isEnabled() || !action->isVisible())
            continue;
        if (QMenu *menu = action->menu()) {
            emit menu->aboutToShow();
            std::ranges::reverse_copy(menu->actions(), std::back_inserter(waiting));
        } else if (withoutMnemonic(action->text()).startsWith(text)) {
            return action->trigger();
        }
    }
    fail(Status::BadInput, "no menu has '{}'", text.toStdString());
}

void WindowDriver::typeInField(const QString &name, const QString &text)
{
    find(name).setFocus();
    press(QKeySequence::SelectAll);
    press(Qt::Key_Delete);
    type(text + u'\n');
    waitUntilIdle();
}

void WindowDriver::setArgument(int row, const QString &value)
{
    clickCell(find<QTableView>("arguments"), row, ArgumentModel::Name); // A click on the current cell would delay F2.
    clickCell(find<QTableView>("arguments"), row, ArgumentModel::Value);
    press(Qt::Key_F2);
    press(Qt::Key_Delete);
    type(value + u'\n');
    if (argument(row, ArgumentModel::Value) != value && !value.isEmpty())
        fail(Status::BadInput, "the value is '{}' after '{}' was typed",
             argument(row, ArgumentModel::Value).toStdString(), value.toStdString());
    if (!window.state().jobs().isLive())
        waitUntilIdle();
}

void WindowDriver::pasteSource(const QString &text)
{
    source().setFocus();
    press(QKeySequence::SelectAll);
    paste(text);
}

void WindowDriver::paste(const QString &text)
{
    QApplication::clipboard()->setText(text);
    press(QKeySequence::Paste);
    if (!window.state().jobs().isLive())
        waitUntilIdle();
}

void WindowDriver::run()
{
    press(Qt::Key_F5);
    waitUntilIdle();
}

void WindowDriver::waitUntil(const std::function<bool()> &condition)
{
    if (!QTest::qWaitFor(condition, 120000))
        fail(Status::Timeout, "what the test waited for never came");
}

void WindowDriver::waitUntilIdle()
{
    const AppState &state = window.state();
    waitUntil([&] {
        return state.jobs().activity() == JobController::Activity::Idle && !state.jobs().isPlanning()
               && !state.jobs().runChecker().isBusy() && !window.measurements().isHistoryBusy();
    });
}

void WindowDriver::answering(const QStringList &answers, const std::function<void()> &action)
{
    QStringList left = answers;
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, &window, [&left] {
        auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget());
        if (!dialog)
            return;
        if (left.isEmpty())
            qFatal("the dialog '%s' was not expected", qPrintable(dialog->windowTitle()));
        if (qobject_cast<QFileDialog *>(dialog)) {
            auto *name = dialog->findChild<QLineEdit *>(QStringLiteral("fileNameEdit"));
            name->setText(left.takeFirst());
            // Posted, since it may bring up another dialog, which this timer must be free to answer.
            QCoreApplication::postEvent(name, new QKeyEvent(QEvent::KeyPress, Qt::Key_Return, {}));
        } else {
            clickButtonIn(*dialog, left.takeFirst());
        }
    });
    timer.start(20);
    action();
    if (!left.isEmpty())
        fail(Status::BadInput, "no dialog asked for '{}'", left[0].toStdString());
    if (window.isVisible())
        activate();
    waitUntilIdle();
}

} // namespace kernelpad::test
