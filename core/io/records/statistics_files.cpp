#include "core/io/records/statistics_files.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/io/records/cell_text.h"
#include "core/io/records/file_on_disk.h"

#include <QRegularExpression>
#include <readstat.h>

#include <array>
#include <charconv>
#include <cmath>

namespace thymus {
namespace {

/// How a program counts time in the variables whose display format matches.
struct TimeScale {
    const char* formats;
    double secondsInUnit = 1;
    /// In seconds since 1970; none for a time of day or a duration.
    std::optional<double> epoch = {};
};

constexpr double statisticsEpoch1960 = -315'619'200;
constexpr double spssEpoch1582 = -12'219'379'200;

struct StatisticsVariable {
    std::string name;
    std::string labelSet;
    const TimeScale* time = nullptr;
    /// One of the two is filled.
    std::vector<double> numbers = {};
    std::vector<std::string> texts = {};
};

struct ValueLabels {
    std::map<double, std::string> ofNumbers;
    std::map<std::string, std::string> ofTexts;
};

bool holdsText(readstat_value_t value)
{
    return readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
}

std::string textOrBlank(const char* text)
{
    return text == nullptr ? "" : textCell(text);
}

/// A float such as 77.6 is meant as that decimal, not as 77.599998.
double numberOfValue(readstat_value_t value)
{
    const double number = readstat_double_value(value);
    if (readstat_value_type(value) != READSTAT_TYPE_FLOAT || number == std::floor(number))
        return number;
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), readstat_float_value(value)).ptr;
    return parseNumber(std::string_view(text.data(), end)).value_or(number);
}

/// Gathers what ReadStat reports. Value labels may come after the rows, so the cells wait in columns.
class StatisticsReader {
public:
    using Parse = readstat_error_t (*)(readstat_parser_t*, const char*, void*);

    StatisticsReader(const TableSource& source, std::vector<TimeScale> times)
        : m_source(source), m_times(std::move(times))
    {
    }

    void read(Parse parse, const std::filesystem::path& path)
    {
        const std::unique_ptr<readstat_parser_t, decltype(&readstat_parser_free)> parser(readstat_parser_init(),
                                                                                         readstat_parser_free);
        if (!m_source.options.encoding.empty())
            readstat_set_file_character_encoding(parser.get(), m_source.options.encoding.c_str());
        readstat_set_variable_handler(parser.get(),
                                      [](int, readstat_variable_t* variable, const char* set, void* self) {
                                          return guarded(self, &StatisticsReader::addVariable, variable, set);
                                      });
        readstat_set_value_handler(parser.get(),
                                   [](int, readstat_variable_t* variable, readstat_value_t value, void* self) {
                                       return guarded(self, &StatisticsReader::addValue, variable, value);
                                   });
        readstat_set_value_label_handler(parser.get(),
                                         [](const char* set, readstat_value_t value, const char* label, void* self) {
                                             return guarded(self, &StatisticsReader::addLabel, set, value, label);
                                         });
        const readstat_error_t status = parse(parser.get(), path.string().c_str(), this);
        if (m_fault)
            std::rethrow_exception(m_fault);
        if (status != READSTAT_OK)
            throw Error(phrase("The file is damaged, or cannot be read: %1.", readstat_error_message(status)));
    }

    OpenedTable table()
    {
        RecordText records;
        std::vector<Declaration> declarations;
        std::vector<const ValueLabels*> labels;
        std::size_t rows = 0;
        for (const StatisticsVariable& variable : m_variables) {
            records.addColumn(variable.name);
            rows = std::max({rows, variable.numbers.size(), variable.texts.size()});
            labels.push_back(labelsFor(variable));
            const Declaration labelled{.type = ColumnType::Nominal, .keepsSpellings = true};
            declarations.push_back(labels.back() != nullptr ? labelled : Declaration());
        }
        for (std::size_t row = 0; row < rows; ++row) {
            m_source.context.throwIfStopped();
            for (std::size_t column = 0; column < labels.size(); ++column)
                records.set(column, cellOf(m_variables[column], row, labels[column]));
            records.endRow();
        }
        OpenedTable opened = std::move(records).open(m_source.context);
        opened.declarations = std::move(declarations);
        return opened;
    }

private:
    /// No exception may pass through the C library.
    template <class Method, class... Arguments>
    static int guarded(void* self, Method method, Arguments... arguments)
    {
        auto* reader = static_cast<StatisticsReader*>(self);
        try {
            (reader->*method)(arguments...);
            return READSTAT_HANDLER_OK;
        } catch (...) {
            reader->m_fault = std::current_exception();
            return READSTAT_HANDLER_ABORT;
        }
    }

    void addVariable(readstat_variable_t* variable, const char* labelSet)
    {
        const QString format = readstat_variable_get_format(variable);
        const auto time = std::ranges::find_if(m_times, [&](const TimeScale& scale) {
            return QRegularExpression(scale.formats).match(format).hasMatch();
        });
        m_variables.push_back({textOrBlank(readstat_variable_get_name(variable)), textOrBlank(labelSet),
                               time == m_times.end() ? nullptr : &*time});
        requireColumnLimit(m_variables.size());
    }

    void addValue(readstat_variable_t* declared, readstat_value_t value)
    {
        const auto index = static_cast<std::size_t>(readstat_variable_get_index(declared));
        if (index == 0)
            m_source.context.throwIfStopped();
        if (index >= m_variables.size())
            return;
        StatisticsVariable& variable = m_variables[index];
        const bool missing = readstat_value_is_missing(value, declared) != 0;
        if (holdsText(value))
            m_bytes += variable.texts.emplace_back(missing ? "" : textOrBlank(readstat_string_value(value))).size();
        else
            variable.numbers.push_back(missing ? missingNumber : numberOfValue(value));
        requireTextLimit(m_bytes += 2);
    }

    void addLabel(const char* set, readstat_value_t value, const char* label)
    {
        ValueLabels& labels = m_labels[textOrBlank(set)];
        if (trimmed(textOrBlank(label)).empty())
            return;
        if (holdsText(value))
            labels.ofTexts[textOrBlank(readstat_string_value(value))] = textOrBlank(label);
        else if (readstat_value_is_missing(value, nullptr) == 0 && !std::isnan(numberOfValue(value)))
            labels.ofNumbers[numberOfValue(value)] = textOrBlank(label);
    }

    /// Null unless most of its values have a label. A scale with labels only at its ends stays a number.
    const ValueLabels* labelsFor(const StatisticsVariable& variable) const
    {
        const auto found = m_labels.find(variable.labelSet);
        if (found == m_labels.end())
            return nullptr;
        const ValueLabels& labels = found->second;
        if (!variable.texts.empty())
            return labels.ofTexts.empty() ? nullptr : &labels;
        const auto values = distinctUpTo(variable.numbers, 2 * labels.ofNumbers.size());
        const auto isLabelled = [&](double value) { return labels.ofNumbers.contains(value); };
        return values && std::ranges::count_if(*values, isLabelled) * 2 > std::ssize(*values) ? &labels : nullptr;
    }

    static std::string cellOf(const StatisticsVariable& variable, std::size_t row, const ValueLabels* labels)
    {
        if (row < variable.texts.size()) {
            const std::string& text = variable.texts[row];
            return labels != nullptr && !text.empty() && labels->ofTexts.contains(text) ? labels->ofTexts.at(text)
                                                                                        : text;
        }
        const double number = row < variable.numbers.size() ? variable.numbers[row] : missingNumber;
        if (std::isnan(number))
            return {};
        if (labels != nullptr && labels->ofNumbers.contains(number))
            return labels->ofNumbers.at(number);
        if (variable.time == nullptr)
            return numberCell(number);
        const double seconds = number * variable.time->secondsInUnit;
        return variable.time->epoch ? dateCell(*variable.time->epoch + seconds) : durationCell(seconds);
    }

    const TableSource& m_source;
    std::vector<TimeScale> m_times;
    std::vector<StatisticsVariable> m_variables;
    std::map<std::string, ValueLabels> m_labels;
    std::size_t m_bytes = 0;
    std::exception_ptr m_fault;
};

bool isSasTransport(const TableSource& source)
{
    return source.start().starts_with("HEADER RECORD*******LIB");
}

} // namespace

bool isSpss(const TableSource& source)
{
    const std::string start = source.start();
    return start.starts_with("$FL2") || start.starts_with("$FL3");
}

OpenedTable openSpss(const TableSource& source)
{
    StatisticsReader reader(source, {{"^([AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR)", 1, spssEpoch1582}, {"^[DM]?TIME"}});
    reader.read(readstat_parse_sav, FileOnDisk(source).path());
    return reader.table();
}

bool isStata(const TableSource& source)
{
    // Before Stata 13: the format's number, the byte order and a 1.
    const std::string start = source.start();
    return start.starts_with("<stata_dta>") || (start.size() > 3 && start[0] >= 104 && start[0] <= 115 &&
                                                (start[1] == 1 || start[1] == 2) && start[2] == 1);
}

OpenedTable openStata(const TableSource& source)
{
    StatisticsReader reader(source,
                            {{"^%-?t?d", 86'400, statisticsEpoch1960}, {"^%-?t[cC]", 0.001, statisticsEpoch1960}});
    reader.read(readstat_parse_dta, FileOnDisk(source).path());
    return reader.table();
}

bool isSas(const TableSource& source)
{
    return source.start().find("\xC2\xEA\x81\x60") == 12 || isSasTransport(source);
}

OpenedTable openSas(const TableSource& source)
{
    StatisticsReader reader(source, {{"^(DATETIME|DATEAMPM|[BE]8601DT|IS8601DT)", 1, statisticsEpoch1960},
                                     {"^(DATE|DDMMYY|MMDDYY|YYMMDD|MONYY|WEEKDAT|WORDDAT|[BE]8601DA|IS8601DA)", 86'400,
                                      statisticsEpoch1960},
                                     {"^(TIME|HHMM|MMSS|TOD|[BE]8601TM)"}});
    reader.read(isSasTransport(source) ? readstat_parse_xport : readstat_parse_sas7bdat, FileOnDisk(source).path());
    for (const std::filesystem::path& catalogue : {std::filesystem::path(source.path).replace_extension(".sas7bcat"),
                                                   source.path.parent_path() / "formats.sas7bcat"}) {
        if (std::error_code absent; !source.path.empty() && std::filesystem::is_regular_file(catalogue, absent)) {
            namingFile(catalogue.filename(), [&] { reader.read(readstat_parse_sas7bcat, catalogue); });
            break;
        }
    }
    return reader.table();
}

} // namespace thymus
