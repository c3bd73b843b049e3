#include "core/data/dependence_guess.h"

#include "core/base/random.h"
#include "core/data/copies.h"
#include "core/data/labels.h"
#include "core/data/role_guess.h"
#include "core/data/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace thymus {
namespace {

constexpr std::size_t mostPairs = 5000;
constexpr std::size_t mostComparedColumns = 200;

// Groups.
constexpr double leastShareInGroups = 0.15;
constexpr std::size_t fewGroups = 5;
constexpr std::size_t someGroups = 10;
constexpr std::size_t manyGroups = 25;
constexpr double classResemblanceInGroups = 0.8;
constexpr double predictorResemblanceInGroups = 0.5;
constexpr double resemblanceOfNearCopies = 0.8;
constexpr double resemblanceOfAdjacentValues = 0.35;

// Time.
constexpr std::size_t leastTimes = 20;
constexpr std::size_t leastClassChanges = 5;
constexpr std::size_t leastClassChangesWithoutTimes = 10;
/// "Far apart" is a twentieth of the rows: near enough that a slow trend, which no model can abuse, does not count.
constexpr std::size_t partsOfTime = 20;
constexpr double classResemblanceInTime = 0.1;
/// Higher than in a table that is merely sorted, as by maker and model.
constexpr double predictorResemblanceInTime = 0.8;

using RowPairs = std::vector<std::pair<RowIndex, RowIndex>>;

RowPairs sampledPairs(const RowPairs& pairs)
{
    RowPairs sample;
    for (const RowIndex place : spreadRows(pairs.size(), mostPairs))
        sample.push_back(pairs[place]);
    return sample;
}

/// The mean of |a - b| for numbers, and the share of unequal pairs for labels.
double meanPairDistance(const Column& column, const RowPairs& pairs)
{
    double sum = 0;
    double count = 0;
    for (const auto& [one, other] : pairs) {
        if (column.isMissing(one) || column.isMissing(other))
            continue;
        sum += column.isNumeric() ? std::abs(column.numbers()[one] - column.numbers()[other])
                                  : static_cast<double>(column.codes()[one] != column.codes()[other]);
        ++count;
    }
    return sum / count;
}

/// 1 - distance(near) / distance(far): 1 if near rows are equal, 0 if they are as different as far ones. NaN for a
/// column that never differs.
double resemblance(const Column& column, const RowPairs& near, const RowPairs& far)
{
    const double usual = meanPairDistance(column, far);
    return usual > 0 ? 1 - meanPairDistance(column, near) / usual : missingNumber;
}

/// Each pair with a random second row instead. With `target`, that row has the class of the one that it replaces.
RowPairs withRandomPartners(RowPairs pairs, std::size_t rowCount, const Column* target)
{
    Random random(1);
    const auto classOf = [&](RowIndex row) { return target != nullptr ? target->codes()[row] + 1 : 0; };
    std::vector<std::vector<RowIndex>> byClass(target != nullptr ? target->attribute().labels.size() + 1 : 1);
    for (const RowIndex row : spreadRows(rowCount, 4 * mostPairs))
        byClass[classOf(row)].push_back(row);
    for (auto& [one, other] : pairs) {
        if (const std::vector<RowIndex>& rows = byClass[classOf(other)]; !rows.empty())
            other = rows[random.below(rows.size())];
    }
    return pairs;
}

/// Whether the pairs resemble each other in two or more of these columns and in at least half of them, beyond what
/// their classes explain.
bool resembleInMost(const Dataset& table, const std::vector<std::size_t>& columns, const RowPairs& near, double least)
{
    const RowPairs far = withRandomPartners(near, table.rowCount(), &table.column(*table.classIndex()));
    std::size_t compared = 0;
    std::size_t alike = 0;
    for (const RowIndex place : spreadRows(columns.size(), mostComparedColumns)) {
        const double found = resemblance(table.column(columns[place]), near, far);
        compared += std::isnan(found) ? 0 : 1;
        alike += found >= least ? 1 : 0;
    }
    return alike >= 2 && 2 * alike >= compared;
}

enum class GroupName { None, Identifier, Subject, SubjectIdentifier };

/// "store_id" is an identifier, "patient" a subject, and "PatientID" both.
GroupName groupNameOf(const std::string& name)
{
    static const std::set<std::string> subjects{
        "account",  "animal",      "case",    "client",    "cliente",    "customer", "cust",      "device",
        "donor",    "employee",    "group",   "household", "individual", "kunde",    "mahasiswa", "member",
        "paciente", "participant", "pasien",  "patient",   "pelanggan",  "person",   "player",    "respondent",
        "session",  "siswa",       "speaker", "student",   "subj",       "subject",  "user",      "volunteer",
        "writer",   "客户",        "患者",    "用户",      "病人"};
    static const std::set<std::string> marks{"id",   "no",  "nr",   "nbr", "num", "number",
                                             "code", "key", "name", "#",   "编号"};
    const std::vector<std::string> words = nameWords(name);
    std::string glued = std::accumulate(words.begin(), words.end(), std::string());
    if (subjects.contains(glued))
        return GroupName::Subject;
    for (const std::string& mark : marks) {
        const std::size_t rest = glued.size() - std::min(glued.size(), mark.size());
        // "num_patient" may be a count, so only "id" can come first.
        if ((glued.ends_with(mark) && subjects.contains(glued.substr(0, rest))) ||
            (mark == "id" && glued.starts_with(mark) && subjects.contains(glued.substr(mark.size()))) ||
            (words.size() > 2 && words.back() == mark && subjects.contains(words[words.size() - 2])))
            return glued.starts_with("group") || glued.starts_with("case") ? GroupName::Identifier
                                                                           : GroupName::SubjectIdentifier;
    }
    return words.back() == "id" || words.front() == "id" || namesIdentifier(name) ? GroupName::Identifier
                                                                                  : GroupName::None;
}

/// Rows that share a column's value, among the first `rowCount`.
struct Siblings {
    Siblings(const Column& column, std::size_t rowCount)
    {
        const std::vector<RowIndex> groups = groupsOf(column, rowCount);
        std::vector<RowIndex> latest = groups;
        for (RowIndex row = 0; row < groups.size(); ++row) {
            if (groups[row] == row && !column.isMissing(row))
                firstRows.push_back(row);
            if (groups[row] == row)
                continue;
            rowsInGroups += latest[groups[row]] == groups[row] ? 2 : 1;
            pairs.emplace_back(std::exchange(latest[groups[row]], row), row);
        }
        pairs = sampledPairs(pairs);
    }

    bool shareTheClass(const Dataset& table) const
    {
        const RowPairs strangers = withRandomPartners(pairs, table.rowCount(), nullptr);
        return resemblance(table.column(*table.classIndex()), pairs, strangers) >= classResemblanceInGroups;
    }

    /// Of each group.
    std::vector<RowIndex> firstRows;
    RowPairs pairs;
    std::size_t rowsInGroups = 0;
};

/// Rows with adjacent values of a measurement are alike too, and those with adjacent identifiers are not.
bool isMeasurement(const Dataset& table, const Column& column, const std::vector<std::size_t>& others,
                   std::vector<RowIndex> firstRows)
{
    if (!column.isNumeric())
        return false;
    std::ranges::sort(firstRows, {}, [&](RowIndex row) { return column.numbers()[row]; });
    RowPairs adjacent;
    for (std::size_t place = 1; place < firstRows.size(); ++place)
        adjacent.emplace_back(firstRows[place - 1], firstRows[place]);
    adjacent = sampledPairs(adjacent);
    const Column& target = table.column(*table.classIndex());
    const RowPairs strangers = withRandomPartners(adjacent, table.rowCount(), nullptr);
    const RowPairs classmates = withRandomPartners(adjacent, table.rowCount(), &target);
    const auto follows = [&](std::size_t other) {
        return resemblance(table.column(other), adjacent, classmates) >= predictorResemblanceInGroups;
    };
    // Identifiers may be given out class by class, but then no predictor follows them.
    return (resemblance(target, adjacent, strangers) >= classResemblanceInGroups &&
            std::ranges::any_of(others, follows)) ||
           resembleInMost(table, others, adjacent, resemblanceOfAdjacentValues);
}

bool identifiesGroups(const Dataset& table, std::size_t index)
{
    const Column& column = table.column(index);
    const GroupName name = groupNameOf(column.name());
    const bool unnamed = name == GroupName::None;
    const auto isWhole = [](double number) { return std::isnan(number) || number == std::floor(number); };
    // Equal dates are a matter of time order, and equal sentences are copies.
    if (unnamed && (column.attribute().type == ColumnType::Date ||
                    (column.attribute().type == ColumnType::Text && table.role(index) == Role::Predictor)))
        return false;
    if (column.isNumeric() ? !std::ranges::all_of(column.numbers().first(std::min(column.size(), mostPairs)), isWhole)
                           : column.attribute().labels.size() < (unnamed ? someGroups : fewGroups))
        return false;
    // Most columns fail this, so it is first tried on a part of the rows.
    if (unnamed && !Siblings(column, std::min(column.size(), 4 * mostPairs)).shareTheClass(table))
        return false;

    const Siblings siblings(column, column.size());
    const std::size_t count = siblings.firstRows.size();
    if (count < fewGroups ||
        static_cast<double>(siblings.rowsInGroups) < leastShareInGroups * static_cast<double>(column.size()))
        return false;
    if (name == GroupName::SubjectIdentifier || (name == GroupName::Subject && count >= manyGroups))
        return true;
    const bool sameClass = siblings.shareTheClass(table);
    if (!unnamed && sameClass && count >= manyGroups)
        return true;
    if ((unnamed && !sameClass) || (name != GroupName::Subject && count < someGroups))
        return false;
    std::vector<std::size_t> others = table.predictorIndices();
    std::erase(others, index);
    const bool ample = count >= manyGroups || name == GroupName::Subject;
    return resembleInMost(table, others, siblings.pairs,
                          ample ? predictorResemblanceInGroups : resemblanceOfNearCopies) &&
           !(unnamed && isMeasurement(table, column, others, siblings.firstRows));
}

RowPairs pairsApart(const std::vector<RowIndex>& order, std::size_t distance)
{
    RowPairs pairs;
    for (const RowIndex place : spreadRows(order.size() - distance, 20 * mostPairs))
        pairs.emplace_back(order[place], order[place + distance]);
    return pairs;
}

/// Whether the class changes often along `order`, and yet neighbours share it more than rows a little further apart.
bool classComesInStretches(const Column& target, const std::vector<RowIndex>& order, std::size_t leastChanges)
{
    if (order.size() < 2 * partsOfTime)
        return false;
    std::size_t changes = 0;
    for (std::size_t place = 1; place < order.size(); ++place)
        changes += target.codes()[order[place]] != target.codes()[order[place - 1]] ? 1 : 0;
    const RowPairs neighbours = pairsApart(order, 1);
    const double near = meanPairDistance(target, neighbours);
    const double far =
        meanPairDistance(target, pairsApart(order, std::max<std::size_t>(10, order.size() / partsOfTime)));
    const double error = std::sqrt(2 * far * (1 - far) / static_cast<double>(neighbours.size()));
    return changes >= leastChanges && far - near > std::max(classResemblanceInTime * far, 4 * error);
}

bool measurementsDrift(const Dataset& table, const std::vector<RowIndex>& order)
{
    // Only measurements count: a table that lists all combinations of a few levels also has like neighbours.
    std::vector<std::size_t> measurements = table.predictorIndices();
    std::erase_if(measurements, [&](std::size_t index) {
        const Column& column = table.column(index);
        return column.attribute().type != ColumnType::Numeric || distinctUpTo(column.numbers(), leastTimes);
    });
    return resembleInMost(table, measurements, sampledPairs(pairsApart(order, 1)), predictorResemblanceInTime);
}

bool namesTime(const std::string& name)
{
    static const std::set<std::string> words{"date",  "datetime", "day",  "epoch",   "frame", "hour", "minute",
                                             "month", "period",   "step", "t",       "tick",  "time", "timestamp",
                                             "ts",    "week",     "year", "tanggal", "waktu", "日期", "时间"};
    return std::ranges::any_of(nameWords(name), [](const std::string& word) { return words.contains(word); });
}

bool ordersInTime(const Dataset& table, std::size_t index)
{
    const Column& column = table.column(index);
    const std::span<const double> times = column.numbers();
    // A number called "time" may be a duration, unless the file is in its order.
    if (column.attribute().type != ColumnType::Date &&
        !(column.isNumeric() && namesTime(column.name()) && std::ranges::is_sorted(times)))
        return false;
    std::vector<RowIndex> order(column.risingRows().begin(), column.risingRows().end());
    const bool nearlyComplete = order.size() * 20 >= times.size() * 19;
    // Rows of one time are shuffled, or a file that is sorted by class would seem to have stretches.
    Random random(1);
    std::size_t distinct = 0;
    for (auto begin = order.begin(); begin != order.end(); ++distinct) {
        std::span equal(begin,
                        std::find_if(begin, order.end(), [&](RowIndex row) { return times[row] != times[*begin]; }));
        random.shuffle(equal);
        begin += std::ssize(equal);
    }
    if (!nearlyComplete || distinct < leastTimes)
        return false;
    // A class that seldom changes may be a rule about the date, unless the measurements drift too.
    const Column& target = table.column(*table.classIndex());
    return classComesInStretches(target, order, leastClassChanges) ||
           (classComesInStretches(target, order, 2) && measurementsDrift(table, order));
}

} // namespace

std::optional<DependenceGuess> guessDependence(const Dataset& table, const std::vector<std::size_t>& candidates,
                                               const RunContext& context)
{
    std::vector<std::size_t> ordered = candidates;
    std::vector<GroupName> names(table.columnCount());
    for (const std::size_t column : ordered)
        names[column] = groupNameOf(table.column(column).name());
    std::ranges::stable_sort(ordered, std::greater(), [&](std::size_t column) { return names[column]; });
    for (const Role role : {Role::Group, Role::Time}) {
        for (const std::size_t column : ordered) {
            context.throwIfStopped();
            if (role == Role::Group ? identifiesGroups(table, column) : ordersInTime(table, column))
                return DependenceGuess{column, role};
        }
    }
    return std::nullopt;
}

bool groupsAreNearCopies(const Dataset& table, std::span<const RowIndex> groups)
{
    RowPairs siblings;
    for (RowIndex row = 0; row < groups.size(); ++row) {
        if (groups[row] != row)
            siblings.emplace_back(groups[row], row);
    }
    return groups.size() - siblings.size() >= manyGroups &&
           resembleInMost(table, table.predictorIndices(), sampledPairs(siblings), resemblanceOfNearCopies);
}

bool rowsAreInTimeOrder(const Dataset& table, std::span<const RowIndex> copies)
{
    std::vector<RowIndex> order;
    for (RowIndex row = 0; row < table.rowCount(); ++row) {
        if (copies.empty() || copies[row] == row)
            order.push_back(row);
    }
    return classComesInStretches(table.column(*table.classIndex()), order, leastClassChangesWithoutTimes) &&
           measurementsDrift(table, order);
}

} // namespace thymus
