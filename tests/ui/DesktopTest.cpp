#include "tests/support/WindowDriver.h"
#include "ui/widgets/Translations.h"
#include "ui/window/ProjectorMode.h"

#include <QAbstractButton>
#include <QAction>
#include <QCheckBox>
#include <QDBusConnection>
#include <QDBusVariant>
#include <QMenu>
#include <QProcess>
#include <QRegularExpression>
#include <QStyleOption>
#include <QTabBar>

using namespace kernelpad;
using namespace kernelpad::test;

/// The part of a desktop that tells its colours.
class Portal : public QObject
{
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

    // NOLINTBEGIN(readability-identifier-naming,readability-convert-member-functions-to-static): the portal's names
public slots:
    QDBusVariant Read(const QString &, const QString &key)
    {
        return QDBusVariant(QVariant::fromValue(QDBusVariant(key == u"color-scheme" ? 1U : 0U)));
    }

signals:
    void SettingChanged(const QString & /*group*/, const QString & /*key*/, const QDBusVariant & /*value*/);
    // NOLINTEND(readability-identifier-naming,readability-convert-member-functions-to-static)
};

/// How the window follows the desktop's colours, language and scale.
class DesktopTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const auto settings = m_scratch.write(
            "bus.conf", "<busconfig><listen>unix:tmpdir=/tmp</listen><policy context='default'><allow own='*'/>"
                        "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>");
        m_bus.start("dbus-daemon", {"--print-address", "--config-file", qPath(settings)});
        QVERIFY(m_bus.waitForReadyRead());
        qputenv("DBUS_SESSION_BUS_ADDRESS", m_bus.readLine().trimmed());
    }

    void cleanupTestCase()
    {
        m_bus.terminate();
        m_bus.waitForFinished();
    }

    void theThemeFollowsTheDesktopUnlessOneIsChosen()
    {
        Portal portal;
        QDBusConnection desktop = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
        QVERIFY(desktop.registerObject("/org/freedesktop/portal/desktop", &portal, QDBusConnection::ExportAllContents));
        QVERIFY(desktop.registerService("org.freedesktop.portal.Desktop"));
        const auto prefer = [&](uint scheme) {
            emit portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(scheme));
        };
        WindowDriver user;
        const auto isDark = [&] { return user.source().grab().toImage().pixelColor(600, 200).lightness() < 100; };
        QTRY_VERIFY(isDark());
        prefer(0);
        QTRY_VERIFY(!isDark());
        user.chooseFromMenu("Light");
        prefer(1);
        QTest::qWait(200);
        QVERIFY(!isDark());
        user.chooseFromMenu("System");
        QTRY_VERIFY(isDark());
        desktop.unregisterService("org.freedesktop.portal.Desktop");
    }

    /// Every text that lupdate finds is put into brackets, so one without them has escaped it.
    void everyMenuTabAndButtonCanBeTranslated()
    {
        const QString table = qPath(m_scratch.path("kernelpad_de.ts"));
        QProcess lupdate;
        lupdate.start(LINGUIST_FOLDER "/lupdate", {"-silent", "-target-language", "de", QString(SOURCE_ROOT) + "/ui",
                                                   "-I", SOURCE_ROOT, "-ts", table});
        QVERIFY(lupdate.waitForFinished(120000));
        QCOMPARE(lupdate.readAllStandardError(), "");
        m_scratch.write("kernelpad_de.ts",
                        resourceText(table)
                            .replace(QRegularExpression("(<source>([^<]*)</source>\\s*)<translation[^>]*>"),
                                     "\\1<translation>[\\2]")
                            .toStdString());
        QCOMPARE(QProcess::execute(LINGUIST_FOLDER "/lrelease", {"-silent", table}), 0);

        QObject owner;
        installTranslations(QLocale("de_CH"), {"/nowhere", qPath(m_scratch.path())}, owner);
        WindowDriver user;
        QStringList texts;
        for (const QAction *action : user.window.findChildren<QAction *>()) {
            // Examples and snippets bring their own titles.
            const bool isTitled = action->text().contains(u'\t') || action->toolTip().endsWith(u'.');
            texts += isTitled ? QString() : action->text();
        }
        for (const QAbstractButton *button : user.window.findChildren<QAbstractButton *>())
            texts += button->text();
        for (const QTabBar *bar : user.window.findChildren<QTabBar *>()) {
            for (int index = 0; index < bar->count(); ++index)
                texts += bar->tabText(index);
        }
        QVERIFY(texts.size() > 200);
        texts.removeIf([](const QString &text) { return !text.contains(QRegularExpression("^[^[]*[a-z]{3}")); });
        texts.removeDuplicates();
        texts.sort();
        QCOMPARE(texts.join(u", "), "printf, vector_add.cl");
    }

    void theMessagesOfTheEngineAndItsHelpersCanBeTranslated()
    {
        QCOMPARE(QProcess::execute(SOURCE_ROOT "/tests/support/bracket-messages.sh", {qPath(m_scratch.path())}), 0);
        qputenv("LOCPATH", m_scratch.path().c_str());
        qputenv("LC_ALL", "de_DE.UTF-8");
        translateMessages(m_scratch.path());

        QCOMPARE(formatCount(2, "element"), "2 [elements]");
        WindowDriver user;
        user.pasteSource("kernel void k(global const int *x, global int *y, int n)\n"
                         "{ int i = get_global_id(0); if (i < n) y[i] = x[i + 1]; }");
        user.waitUntilIdle();
        QVERIFY2(user.banner("problemBanner").contains("[the buffer is made longer than n: it gets n + 1 [elements]."),
                 qPrintable(user.banner("problemBanner")));
        user.window.state().document().edit({}, [](Setup &setup) { setup.arguments["n"] = {"1 +"}; });
        user.waitUntilIdle();
        QVERIFY2(user.banner("problemBanner").contains("[argument 'n']"), qPrintable(user.banner("problemBanner")));
    }

    void cleanup()
    {
        translateMessages({});
        qunsetenv("LC_ALL");
    }

    void menusAndBoxesHaveOutlinesInTheDark()
    {
        WindowDriver user;
        user.chooseFromMenu("Dark");
        QCoreApplication::processEvents(); // The window hears of the new palette.
        const auto contrastOf = [](QWidget &widget, const QRect &outline) {
            const QImage picture = widget.grab().toImage();
            return picture.pixelColor(outline.left(), outline.center().y()).lightness()
                   - picture.pixelColor(outline.center()).lightness();
        };
        QMenu menu(&user.window);
        menu.addAction(" ");
        menu.adjustSize();
        QVERIFY(contrastOf(menu, menu.rect()) > 60);
        QCheckBox box(&user.window);
        box.adjustSize();
        QStyleOptionButton option;
        option.initFrom(&box);
        QVERIFY(contrastOf(box, box.style()->subElementRect(QStyle::SE_CheckBoxIndicator, &option, &box)) > 60);
    }

    void largeTextScalesTheNextStart()
    {
        WindowDriver user;
        applyProjectorMode();
        QVERIFY(!qEnvironmentVariableIsSet("QT_SCALE_FACTOR"));
        user.chooseFromMenu("Large Text");
        QCOMPARE(user.banner("fileBanner"), "The size changes when Kernelpad next starts.");
        applyProjectorMode();
        QCOMPARE(qgetenv("QT_SCALE_FACTOR"), "1.4");
        qunsetenv("QT_SCALE_FACTOR");
    }

    void aRestartKeepsTheFileAndTheRemotesOfItsFlags()
    {
        const std::filesystem::path file = m_scratch.write("k.cl", "kernel void k(global int *a) { a[0] = 1; }");
        WindowDriver user(file);
        Remotes &remotes = user.window.remotes();
        remotes.start({"env A=1"}, "pocl");
        remotes.add("env B=2");
        QCOMPARE(restartArguments(user.window.state().document(), remotes),
                 QStringList({qPath(file), "--remote", "env A=1"}));
    }

    void aRestartKeepsTheExampleOnce()
    {
        WindowDriver user;
        const std::string first = takeStartingExample().setup.title;
        for (const QString title : {"Histogram", "Triad 3: Vector loads", "A lost update"}) {
            user.chooseFromMenu(title);
            user.waitUntilIdle();
            rememberExample(user.window.state().document());
            QCOMPARE(qString(takeStartingExample().setup.title), title);
            QCOMPARE(takeStartingExample().setup.title, first);
        }
    }

private:
    Scratch m_scratch;
    QProcess m_bus;
};

const WindowSuite<DesktopTest> desktopSuite;
#include "DesktopTest.moc"
