#include "tests/support/WindowDriver.h"
#include "ui/panels/arguments/ArgumentModel.h"
#include "ui/panels/editor/EditorPane.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Widgets.h"
#include "ui/window/Workspaces.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QComboBox>
#include <QDialog>
#include <QMenuBar>
#include <QTabWidget>
#include <QToolTip>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

QString pathOf(const QObject *object)
{
    return !object ? QString()
                   : pathOf(object->parent()) + u'/'
                         + (object->objectName().isEmpty() ? object->metaObject()->className() : object->objectName());
}

/// Those that a user can give the focus, without the parts of a compound one.
QList<QWidget *> controlsIn(const QWidget &window)
{
    QList<QWidget *> controls = window.findChildren<QWidget *>();
    controls.removeIf([&](const QWidget *widget) {
        return widget->window() != &window || !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy();
    });
    return controls;
}

bool isNamed(QWidget *control)
{
    const QAccessibleInterface *face = QAccessible::queryAccessibleInterface(control);
    if (qobject_cast<QComboBox *>(control)) // Qt gives its value for its name.
        return !control->accessibleName().isEmpty() || !face->relations(QAccessible::Label).isEmpty();
    return !face->text(QAccessible::Name).isEmpty();
}

QStringList unnamedIn(const QWidget &window)
{
    QStringList paths;
    for (QWidget *control : controlsIn(window)) {
        if (!isNamed(control))
            paths += pathOf(control);
    }
    return paths;
}

QStringList missedByTabIn(QWidget &window)
{
    window.activateWindow();
    WindowDriver::waitUntil([&] { return window.isActiveWindow(); });
    QList<QWidget *> waiting = controlsIn(window);
    waiting.removeIf([](QWidget *control) {
        const auto *button = qobject_cast<QAbstractButton *>(control); // The arrows move within a group.
        return !control->isVisible() || !control->isEnabled() || (button && button->group() && !button->isChecked());
    });
    for (qsizetype left = 2 * waiting.size(); left > 0 && !waiting.isEmpty(); --left) {
        if (qobject_cast<CodeEditor *>(window.focusWidget()))
            QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
        QTest::keyClick(window.focusWidget(), Qt::Key_Tab);
        waiting.removeAll(window.focusWidget());
    }
    waiting.removeIf(std::not_fn(&QWidget::isVisible)); // Passing through the arguments has chosen another buffer.
    QStringList paths;
    std::ranges::transform(waiting, std::back_inserter(paths), pathOf);
    return paths;
}

void addClashes(const QList<QAction *> &actions, QSet<QKeySequence> &shortcuts, QStringList &clashes)
{
    QSet<QKeySequence> letters;
    const auto claim = [&](QSet<QKeySequence> &taken, const QKeySequence &keys, const QAction *action) {
        if (!keys.isEmpty() && taken.contains(keys))
            clashes += action->text();
        taken += keys;
    };
    for (const QAction *action : actions) {
        claim(letters, QKeySequence::mnemonic(action->text()), action);
        for (const QKeySequence &keys : action->shortcuts())
            claim(shortcuts, keys, action);
        if (action->menu())
            addClashes(action->menu()->actions(), shortcuts, clashes);
    }
}

} // namespace

/// Use without a mouse, or without sight.
class AccessTest : public QObject
{
    Q_OBJECT

private slots:
    void everyControlHasANameAndTabGoesThroughEachDialog()
    {
        WindowDriver user;
        user.press(Qt::CTRL | Qt::Key_K);
        user.waitUntilIdle();
        QStringList unnamed = unnamedIn(user.window);
        for (const char *command : {"Time Limits", "Remote Devices", "Export a Host", "Make a Lab", "Add These Values",
                                    "Validate, Hand Out", "Values and Expressions"}) {
            user.chooseFromMenu(command);
            user.waitUntilIdle();
            const QList<QDialog *> dialogs = user.window.findChildren<QDialog *>();
            const auto shown = std::ranges::find_if(dialogs, &QWidget::isVisible);
            QVERIFY2(shown != dialogs.end(), command);
            unnamed += unnamedIn(**shown);
            QCOMPARE(missedByTabIn(**shown).join(u'\n'), "");
            (*shown)->close();
        }
        QVERIFY2(unnamed.isEmpty(), qPrintable(unnamed.join(u'\n')));
    }

    void noTwoCommandsShareAKey()
    {
        WindowDriver user;
        QSet<QKeySequence> shortcuts;
        for (const QAction *menu : user.window.menuBar()->actions())
            shortcuts += QKeySequence::mnemonic(menu->text());
        QStringList clashes;
        for (const QLabel *label : user.window.findChildren<QLabel *>()) {
            if (label->buddy() && label->window() == &user.window
                && shortcuts.contains(QKeySequence::mnemonic(label->text())))
                clashes += label->text();
        }
        addClashes(user.window.menuBar()->actions(), shortcuts, clashes);
        QVERIFY2(clashes.isEmpty(), qPrintable(clashes.join(u", ")));
    }

    void tabReachesEveryControlOfEveryPanel()
    {
        WindowDriver user;
        user.press(Qt::CTRL | Qt::Key_K);
        user.waitUntilIdle();
        QStringList missed;
        for (const char *name : {"inputTabs", "outputTabs", "chartTabs"}) {
            auto &tabs = user.find<QTabWidget>(name);
            for (int index = tabs.count() - 1; index >= 0; --index) {
                user.find<Workspaces>().reveal(tabs.widget(index));
                QCoreApplication::processEvents();
                missed += missedByTabIn(user.window);
            }
        }
        missed.removeDuplicates();
        QVERIFY2(missed.isEmpty(), qPrintable(missed.join(u'\n')));
        QVERIFY(!user.window.isWindowModified());
    }

    void aValueIsChangedAndRunByKeysAlone()
    {
        WindowDriver user;
        user.pasteSource("kernel void k(global int *out, int n) { out[get_global_id(0)] = n; }");
        user.run();
        user.press(Qt::CTRL | Qt::Key_Tab);
        QCOMPARE(&user.find<EditorPane>().current(), &user.source());
        user.press(Qt::ALT | Qt::Key_2);
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Return);
        user.type("12\n");
        user.run();
        QCOMPARE(user.argument(1, ArgumentModel::Value), "12");
        QCOMPARE(user.cells(2), "12 12");
        user.press(Qt::ALT | Qt::Key_0);
        QVERIFY(user.find("inspector").isVisible());

        user.press(Qt::CTRL | Qt::Key_J);
        QVERIFY(!user.table().isVisible());
        user.run();
        QVERIFY(user.table().isVisible());
    }

    void aLineIsNeverCutInsideANumber()
    {
        LineLabel label({});
        label.say("Median 123.45 µs · range 120.25 µs to 1,130.5 µs");
        QSet<QString> shown;
        for (int width = label.fontMetrics().horizontalAdvance("Median 1…"); width < 600; ++width) {
            label.resize(width, 20);
            shown += label.shownText();
        }
        QCOMPARE(shown, (QSet<QString>{"Median…", "Median 123.45 µs…", "Median 123.45 µs · range…",
                                       "Median 123.45 µs · range 120.25 µs…", "Median 123.45 µs · range 120.25 µs to…",
                                       label.text()}));
    }

    void aValueThatIsTooLongForItsFieldShowsThat()
    {
        QWidget page;
        auto *field = new Field({}, {}, &page);
        field->setFocusPolicy(Qt::NoFocus);
        field->setGeometry(0, 0, 120, 24);
        field->setToolTip("Its help");
        page.show();
        const QString formula = "[n] i < 4 ? first_of_all[i] : second[i]";
        field->showValue(formula.toStdString());
        const QImage cut = field->grab().toImage();
        QHelpEvent asking(QEvent::ToolTip, {}, field->mapToGlobal(QPoint()));
        QCoreApplication::sendEvent(field, &asking);
        QVERIFY(QToolTip::text().contains(formula.toHtmlEscaped()));
        QVERIFY(QToolTip::text().contains("Its help"));

        // It looks as a line edit does that holds the start of the value and an ellipsis.
        bool isAlike = false;
        for (int length = 1; length < formula.size() && !isAlike; ++length) {
            field->showValue(formula.left(length).toStdString() + "…");
            isAlike = field->fontMetrics().horizontalAdvance(field->text()) < field->width()
                      && field->grab().toImage() == cut;
        }
        QVERIFY(isAlike);
    }
};

const WindowSuite<AccessTest> accessSuite;
#include "AccessTest.moc"
