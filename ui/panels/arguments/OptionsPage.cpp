#include "ui/panels/arguments/OptionsPage.h"

#include "ui/panels/arguments/NamedValueModel.h"
#include "ui/state/Document.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Fields.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QHeaderView>
#include <QTableView>

namespace kernelpad {
namespace {

std::vector<std::string> splitFolders(const std::string &text)
{
    std::vector<std::string> folders;
    for (const std::string_view folder : split(text, ';')) {
        if (!trimmed(folder).empty())
            folders.emplace_back(trimmed(folder));
    }
    return folders;
}

} // namespace

OptionsPage::OptionsPage(Document &document, QWidget *parent)
    : QWidget(parent)
{
    auto *banner = new Banner(QStringLiteral("optionsBanner"));
    auto *options = new Field(QStringLiteral("options"), tr("Build options"));
    auto *folders = new Field(QStringLiteral("includeFolders"), tr("Include folders"));
    auto *seed = new Field(QStringLiteral("seed"), tr("Random seed"));
    options->setPlaceholderText(tr("such as -cl-fast-relaxed-math"));
    folders->setPlaceholderText(tr("separated by ;"));
    auto *form = new QFormLayout;
    form->setContentsMargins(8, 8, 8, 4);
    form->setSpacing(6);
    for (Field *field : {options, folders, seed})
        form->addRow(field->accessibleName(), field);

    QBoxLayout *tables = makeRow();
    tables->addWidget(makeNamedValueTable(new NamedValueModel(document, &Setup::defines, tr("Define"), this),
                                          QStringLiteral("defines"),
                                          tr("Macros for the source, as with -D. Values can use them too"), banner));
    tables->addWidget(makeNamedValueTable(
        new NamedValueModel(document, &Setup::parameters, tr("Parameter"), this), QStringLiteral("parameters"),
        tr("Named numbers for values and sizes. The source does not see them"), banner));
    QBoxLayout *column = makeColumn(this);
    column->addLayout(form);
    column->addLayout(tables, 1);
    column->addWidget(banner);
    setFocusProxy(options);

    connect(options, &Field::committed, this, [&document](const std::string &text) {
        document.edit(tr("the build options"), [&](Setup &setup) { setup.options = text; });
    });
    connect(folders, &Field::committed, this, [&document](const std::string &text) {
        document.edit(tr("the include folders"), [&](Setup &setup) { setup.includeFolders = splitFolders(text); });
    });
    connect(seed, &Field::committed, this, [&document, banner](const std::string &text) {
        bool isNumber = false;
        const qint64 number = qString(text).toLongLong(&isNumber);
        banner->say(Severity::Error, isNumber ? QString() : tr("The seed must be a whole number."));
        if (isNumber)
            document.edit(tr("the seed"), [&](Setup &setup) { setup.seed = number; });
    });
    const auto refresh = [=, &document] {
        banner->hide();
        options->showValue(document.setup().options);
        folders->showValue(join(document.setup().includeFolders, "; "));
        seed->showValue(std::to_string(document.setup().seed));
    };
    connect(&document, &Document::replaced, this, refresh);
    connect(&document, &Document::setupChanged, this, refresh);
}

} // namespace kernelpad
