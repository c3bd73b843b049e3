#include "widgets/forms/read_chips.h"

#include "core/io/formats.h"
#include "widgets/forms/parts.h"

#include <QInputDialog>
#include <QMenu>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

std::string readOptionValue(const ReadOptions& options, const std::string& key)
{
    for (const auto& option : singleReadOptions()) {
        if (option.key == key)
            return options.*option.member;
    }
    return {};
}

void addTicked(QMenu* menu, const QString& text, bool ticked, std::function<void()> action)
{
    QAction* entry = menu->addAction(plainCaption(text), menu, std::move(action));
    entry->setCheckable(true);
    entry->setChecked(ticked);
}

} // namespace

bool changeReading(ReadOptions& options, const ReadChips::Change& change)
{
    const auto layoutOf = [](const ReadOptions& given) {
        return std::tie(given.encoding, given.separator, given.quote, given.header, given.skipLines, given.sheet,
                        given.member);
    };
    const ReadOptions before = options;
    change(options);
    if (layoutOf(options) == layoutOf(before))
        return false;
    options = options.withoutRoles();
    // Another sheet is another table. A separator or an encoding that was corrected keeps the edits.
    if (options.sheet != before.sheet || options.member != before.member)
        options.edits.clear();
    options.types.clear();
    options.mergeCase.clear();
    options.keepSpellings.clear();
    options.missingIn.clear();
    if (options.member != before.member)
        options.sheet.clear();
    if (options.sheet != before.sheet || options.member != before.member) {
        options.header.clear();
        options.skipLines = -1;
    }
    return true;
}

ReadChips::ReadChips(Edit edit) : m_edit(std::move(edit))
{
    setLayout(rowOf({nullptr}, 6));
    // Long translations may be cut off, but must not widen the window.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ReadChips::showSource(DataSource source, const TableFormat* format)
{
    m_source = std::move(source);
    m_format = format ? std::optional(*format) : std::nullopt;
    refresh();
}

void ReadChips::setOption(const QString& description, const std::string& key, const std::string& value)
{
    m_edit(description, [&](ReadOptions& options) { options.set(key, value); });
}

void ReadChips::refresh()
{
    using enum TableFormat::Kind;
    // A file that was refused shows the chips that its name suggests.
    const FileReader* likely = readerByExtension(m_source.path);
    const auto kind = m_format ? m_format->kind : likely != nullptr ? likely->kind : Text;
    m_detected = m_format ? m_format->settings : m_source.options;
    m_shown.clear();
    if (!m_detected.member.empty())
        showPartChip(tr("File"), "member", m_format ? m_format->members : std::vector<std::string>());
    if (kind == Sheet || !m_detected.sheet.empty()) {
        showPartChip(kind == Sheet ? tr("Sheet") : tr("Table"), "sheet",
                     m_format ? m_format->sheets : std::vector<std::string>());
    }
    if (kind == Text || kind == Arff || !m_detected.encoding.empty()) {
        Choices encodings;
        for (const char* name : {"UTF-8", "UTF-16LE", "windows-1252", "windows-1250", "windows-1251", "GB18030", "Big5",
                                 "Shift_JIS", "EUC-KR"})
            encodings.push_back({name, name});
        addPrompt(showChoiceChip(tr("Encoding"), "encoding", encodings), tr("The encoding's name"), "encoding");
    }
    if (kind == Text)
        showTextChips();
    if (kind != Arff)
        showChoiceChip(tr("Decimal mark"), "decimal", {{"point", tr("point")}, {"comma", tr("comma")}});
    if (kind == Text || kind == Sheet)
        showHeaderChip();
    if (!m_detected.dateOrder.empty() || !m_source.options.dateOrder.empty())
        showChoiceChip(tr("Dates"), "date-order", {{"dmy", tr("day first")}, {"mdy", tr("month first")}});
    showMissingChip();
    if (kind == Text || kind == Sheet)
        showMoreChip();
    for (const auto& [name, chip] : m_chips)
        chip->setVisible(std::ranges::count(m_shown, chip) > 0);
    setVisible(!m_source.path.empty() && kind != Folder && !std::filesystem::is_directory(m_source.path));
}

void ReadChips::showPartChip(const QString& name, const std::string& key, const std::vector<std::string>& parts)
{
    Choices choices;
    for (const std::string& part : parts)
        choices.push_back({part, qt(part)});
    QMenu* menu = showChoiceChip(name, key, choices);
    if (parts.empty())
        addPrompt(menu, tr("Its name or number"), key);
}

QMenu* ReadChips::showChip(const QString& name, const QString& value, bool overridden)
{
    QPushButton*& chip = m_chips[name];
    if (chip == nullptr) {
        chip = makeButton(name, [] {}, "chip", "chevron-down");
        chip->setIconSize({9, 9});
        chip->setLayoutDirection(Qt::RightToLeft);
        chip->setMenu(new QMenu(this));
    }
    auto* row = static_cast<QHBoxLayout*>(layout());
    if (const auto place = static_cast<int>(m_shown.size()); row->indexOf(chip) != place) {
        row->removeWidget(chip);
        row->insertWidget(place, chip);
        if (place > 0)
            setTabOrder(m_shown.back(), chip);
    }
    m_shown.push_back(chip);
    const QString text = value.isEmpty() ? name : name + ": " + fontMetrics().elidedText(value, Qt::ElideRight, 130);
    chip->setText(plainCaption(text) + ' ');
    chip->setToolTip(overridden ? tr("Set by you") : tr("Detected. Click to change it."));
    chip->setCheckable(true);
    chip->setChecked(overridden);
    // An entry may be waiting on its dialog.
    for (QAction* entry : chip->menu()->actions()) {
        chip->menu()->removeAction(entry);
        entry->deleteLater();
    }
    return chip->menu();
}

QMenu* ReadChips::showChoiceChip(const QString& name, const std::string& key, const Choices& choices)
{
    const std::string value = readOptionValue(m_detected, key);
    const auto known = std::ranges::find(choices, value, &Choice::value);
    QMenu* menu = showChip(name, known == choices.end() ? qt(value) : known->text,
                           !readOptionValue(m_source.options, key).empty());
    addChoices(menu, key, {{"", tr("Detect")}});
    menu->addSeparator();
    addChoices(menu, key, choices);
    return menu;
}

void ReadChips::addChoices(QMenu* menu, const std::string& key, const Choices& choices)
{
    const std::string given = readOptionValue(m_source.options, key);
    for (const Choice& choice : choices) {
        addTicked(menu, choice.text, choice.value == given, [this, key, choice] {
            setOption(tr("Change how the file is read"), key, choice.value);
            refresh();
        });
    }
}

void ReadChips::addPrompt(QMenu* menu, const QString& question, const std::string& key)
{
    menu->addAction(key == "missing" ? tr("Add a marker…") : tr("Other…"), this, [this, question, key] {
        const QString answer = QInputDialog::getText(this, tr("How to read the file"), question).trimmed();
        if (!answer.isEmpty())
            setOption(tr("Change how the file is read"), key, answer.toStdString());
    });
}

void ReadChips::showTextChips()
{
    const Choices separators{
        {",", tr("comma")}, {";", tr("semicolon")}, {"tab", tr("tab")}, {"|", tr("bar")}, {"space", tr("spaces")}};
    addPrompt(showChoiceChip(tr("Separator"), "separator", separators), tr("The character between cells"), "separator");
    showChoiceChip(tr("Quotes"), "quote", {{"double", tr("double")}, {"single", tr("single")}, {"none", tr("none")}});
}

void ReadChips::showHeaderChip()
{
    const ReadOptions& given = m_source.options;
    const QString value = m_detected.header == "no"  ? tr("none")
                          : m_detected.skipLines < 0 ? QString()
                                                     : tr("line %1").arg(m_detected.skipLines + 1);
    QMenu* menu = showChip(tr("Header"), value, !given.header.empty() || given.skipLines >= 0);
    addChoices(menu, "header",
               {{"", tr("Detect")}, {"yes", tr("The first row has names")}, {"no", tr("The first row has data")}});
    menu->addSeparator();
    addTicked(menu, tr("Detect where the table starts"), given.skipLines < 0,
              [this] { setOption(tr("Change the table's start"), "skip", ""); });
    addTicked(menu, tr("Start on line…"), given.skipLines >= 0, [this] {
        bool accepted = false;
        const int line =
            QInputDialog::getInt(this, tr("How to read the file"), tr("The line on which the table starts"),
                                 std::max(m_detected.skipLines, 0) + 1, 1, 1'000'000, 1, &accepted);
        if (accepted)
            setOption(tr("Change the table's start"), "skip", std::to_string(line - 1));
    });
}

void ReadChips::showMissingChip()
{
    const ReadOptions given = m_source.options;
    std::set<std::string> markers(m_detected.missing.begin(), m_detected.missing.end());
    markers.insert(given.missing.begin(), given.missing.end());
    const bool arff = m_format && m_format->kind == TableFormat::Kind::Arff;
    const QStringList words = QStringList{arff ? "?" : tr("blank")} + qt(std::vector(markers.begin(), markers.end()));
    QMenu* menu = showChip(tr("Missing"), words.join(", "),
                           !given.missing.empty() || !given.notMissing.empty() || !given.missingIn.empty());
    std::set<std::string> listed = markers;
    listed.insert(given.notMissing.begin(), given.notMissing.end());
    for (const std::string& marker : listed) {
        const bool kept = std::ranges::count(given.notMissing, marker) > 0;
        const bool byUser = kept || std::ranges::count(given.missing, marker) > 0;
        addTicked(menu, qt(marker), !kept, [this, marker, byUser] {
            m_edit(tr("Change the missing markers"), [&](ReadOptions& options) {
                options.set("not-missing", marker);
                if (byUser)
                    std::erase(options.notMissing, marker);
            });
        });
    }
    for (const std::string& assignment : given.missingIn) {
        addTicked(menu, qt(assignment), true, [this, assignment] {
            m_edit(tr("Change the missing markers"),
                   [&](ReadOptions& options) { std::erase(options.missingIn, assignment); });
        });
    }
    menu->addSeparator();
    addPrompt(menu, tr("A cell that means missing, such as -999 or unknown"), "missing");
}

void ReadChips::showMoreChip()
{
    const ReadOptions& given = m_source.options;
    QMenu* menu = showChip(tr("Malformed rows"), {}, !given.badRows.empty() || !given.footer.empty());
    addChoices(menu, "bad-rows",
               {{"", tr("Refuse rows with too few or too many cells")},
                {"skip", tr("Skip them")},
                {"pad", tr("Pad the short ones")}});
    menu->addSeparator();
    addChoices(menu, "footer", {{"", tr("Leave out totals and notes at the end")}, {"keep", tr("Keep them as rows")}});
}

} // namespace thymus
