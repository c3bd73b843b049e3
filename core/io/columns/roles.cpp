#include "core/io/columns/roles.h"

#include "core/base/error.h"
#include "core/base/option_hint.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/dependence_guess.h"
#include "core/data/labels.h"
#include "core/data/role_guess.h"
#include "core/data/table_limits.h"

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

Finding setAsideFinding(const std::string& name, Useless reason)
{
    if (reason == Useless::Empty)
        return {Finding::Level::Note, phrase("%1 has no values and is set aside.", name), {}, name};
    const std::string text = reason == Useless::RowNumbers ? phrase("%1 numbers the rows and is set aside.", name)
                             : reason == Useless::Names
                                 ? phrase("%1 looks like names or addresses and is set aside.", name)
                                 : phrase("%1 looks like an identifier and is set aside.", name);
    return {Finding::Level::Note, text, {phrase("Use it"), "use", name}, name};
}

Finding sentencesFinding(const std::string& name)
{
    return {Finding::Level::Note,
            phrase("%1 holds sentences, so the models learn from its words.", name),
            {phrase("Set aside"), "ignore", name},
            name};
}

/// An identifier has no words to learn from, so as a predictor it becomes labels, unless it is said to be text.
bool becomesLabels(const Dataset& table, std::size_t column, const ReadOptions& options, const MarkedRoles& marked)
{
    if (!table.column(column).attribute().isText())
        return false;
    const ColumnFinder finder(table.columnNames());
    const auto namesIt = [&](const auto& type) { return finder.require(type.first) == column; };
    const bool markedText = column < marked.size() && marked[column] == Role::Predictor;
    return !markedText && std::ranges::none_of(options.types, namesIt) &&
           guessUseless(table, column) == Useless::Identifier;
}

Finding classFinding(const Dataset& table, const ClassGuess& guess, Useless reason)
{
    const std::string& name = table.column(guess.column).name();
    if (guess.kind == ClassGuess::Kind::Guessed) {
        return {
            Finding::Level::Warning,
            phrase("The file does not mark its class, so %1 is a guess. Check that it is the column to predict.", name),
            {phrase("Confirm"), "class", name},
            name};
    }
    const std::string text = reason == Useless::Empty
                                 ? phrase("%1 is named as the class, but it has no values.", name)
                                 : phrase("%1 is named as the class, but its values are not a few categories.", name);
    return {Finding::Level::Warning, text + ' ' + phrase("Choose the column to predict."), {.option = "class"}, name};
}

ColumnPtr asClass(const ColumnPtr& column)
{
    constexpr std::size_t fewClasses = 20;
    ColumnPtr labels = asNominal(column, maxTableClasses);
    const std::size_t count = labels ? labels->attribute().labels.size() : column->size();
    const auto hasFraction = [](double number) { return std::abs(number - std::trunc(number)) > 0; };
    if (column->attribute().type == ColumnType::Numeric && count > fewClasses &&
        (count * 2 > column->size() || std::ranges::any_of(column->numbers(), hasFraction))) {
        throw Error(phrase("%1 is a measurement, but Thymus predicts categories. Cut it into ranges%2, "
                           "choose another class, or set this column's type to nominal.",
                           column->name(), optionHint("--class-cuts A,B")));
    }
    if (!labels) {
        throw Error(phrase("%1 has more different values than the limit of %2 classes. Choose a column of categories "
                           "as the class.",
                           column->name(), maxTableClasses));
    }
    return labels;
}

std::vector<std::optional<Role>> givenRoles(const Dataset& table, const ReadOptions& options, const MarkedRoles& marked)
{
    const ColumnFinder finder(table.columnNames());
    std::vector<std::optional<Role>> roles(table.columnCount());
    const auto give = [&](const std::string& name, Role role) {
        std::optional<Role>& given = roles[finder.require(name)];
        if (given && given != role)
            throw UsageError(phrase("%1 cannot be both %2 and %3.", name, roleKey(*given), roleKey(role)));
        given = role;
    };
    if (!options.className.empty())
        give(options.className, Role::Class);
    if (!options.group.empty())
        give(options.group, Role::Group);
    if (!options.time.empty()) {
        give(options.time, Role::Time);
        if (!table.column(finder.require(options.time)).isNumeric())
            throw Error(
                phrase("%1 cannot give the time order, since it does not hold dates or numbers.", options.time));
    }
    for (const std::string& name : options.ignored)
        give(name, Role::Ignored);
    for (const std::string& name : options.used)
        give(name, Role::Predictor);
    for (std::size_t column = 0; column < marked.size(); ++column) {
        if (!roles[column])
            roles[column] =
                marked[column] == Role::Class && !options.className.empty() ? Role::Predictor : marked[column];
    }
    return roles;
}

/// Gives the role Group or Time to a column that the user left open, if the rows depend on each other through it.
Dataset withDependenceRole(const Dataset& table, const std::vector<std::optional<Role>>& given, Findings& findings,
                           const RunContext& context)
{
    // The only predictor stays one, and the folds follow it all the same.
    const bool onePredictor = table.predictorIndices().size() == 1;
    std::vector<std::size_t> candidates;
    for (std::size_t column = 0; column < given.size(); ++column) {
        if (!given[column] && table.role(column) != Role::Class &&
            !(onePredictor && table.role(column) == Role::Predictor))
            candidates.push_back(column);
    }
    const std::optional<DependenceGuess> guess = guessDependence(table, candidates, context);
    if (!guess)
        return table;
    const std::string& name = table.column(guess->column).name();
    std::erase_if(findings,
                  [&](const Finding& finding) { return finding.column == name && finding.fix.option == "use"; });
    findings.push_back(
        {Finding::Level::Note,
         guess->role == Role::Group
             ? phrase("%1 has the role Group: rows that share its value are tested together.", name)
             : phrase("%1 has the role Time: models train on earlier rows and are tested on later ones.", name),
         {phrase("Use plain folds"), "shuffle"},
         name});
    std::vector<Role> roles = table.roles();
    roles[guess->column] = guess->role;
    return table.withRoles(std::move(roles));
}

} // namespace

Dataset assignRoles(const Dataset& table, const ReadOptions& options, const MarkedRoles& marked, bool fromArff,
                    Findings& findings, const RunContext& context)
{
    const std::vector<std::optional<Role>> given = givenRoles(table, options, marked);
    std::vector<Useless> useless(given.size(), Useless::No);
    parallelFor(given.size(), [&](std::size_t column) {
        context.throwIfStopped();
        const Useless reason = given[column] ? Useless::No : guessUseless(table, column);
        // As in WEKA, a declared attribute stays even if this file has no value for it.
        useless[column] = fromArff && reason == Useless::Empty ? Useless::No : reason;
    });

    std::vector<Role> roles;
    std::vector<std::size_t> candidates;
    std::vector<std::size_t> unused;
    std::vector<std::size_t> texts;
    Findings notes;
    for (std::size_t column = 0; column < given.size(); ++column) {
        roles.push_back(given[column].value_or(useless[column] == Useless::No ? Role::Predictor : Role::Ignored));
        if (useless[column] != Useless::No)
            notes.push_back(setAsideFinding(table.column(column).name(), useless[column]));
        const bool sentences =
            !given[column] && useless[column] == Useless::No && table.column(column).attribute().isText();
        if (sentences)
            texts.push_back(column);
        if (!given[column])
            (useless[column] == Useless::No && !sentences ? candidates : unused).push_back(column);
    }
    // With a text and one other column, there is nothing to choose and nothing to point out.
    const bool textAndClass = !texts.empty() && candidates.size() + (options.className.empty() ? 0 : 1) == 1;
    for (const std::size_t column : textAndClass ? std::vector<std::size_t>() : texts)
        notes.push_back(sentencesFinding(table.column(column).name()));
    addCapped(findings, notes);
    const bool hasClass = std::ranges::count(roles, Role::Class) > 0;
    if (const auto guess = hasClass ? std::nullopt : guessClass(table, candidates, unused, fromArff)) {
        if (guess->kind != ClassGuess::Kind::Unfit)
            roles[guess->column] = Role::Class;
        if (guess->kind == ClassGuess::Kind::Unfit || (guess->kind == ClassGuess::Kind::Guessed && !textAndClass))
            findings.insert(findings.begin(), classFinding(table, *guess, useless[guess->column]));
    }

    std::vector<ColumnPtr> columns = table.columns();
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (roles[column] == Role::Class)
            columns[column] = asClass(columns[column]);
        else if (roles[column] == Role::Predictor && becomesLabels(table, column, options, marked))
            columns[column] = asNominal(columns[column], maxTableRows);
    }
    const Dataset assigned(std::move(columns), std::move(roles), {table.weights().begin(), table.weights().end()});
    const bool open = assigned.classIndex() && !options.shuffle && options.group.empty() && options.time.empty();
    return open ? withDependenceRole(assigned, given, findings, context) : assigned;
}

std::size_t ColumnFinder::require(const std::string& nameOrNumber) const
{
    if (const std::optional<std::size_t> index = find(nameOrNumber))
        return *index;
    const double number = parseNumber(nameOrNumber).value_or(0);
    if (number >= 1 && number <= static_cast<double>(m_names.size()) && number == std::floor(number))
        return static_cast<std::size_t>(number) - 1;
    throw Error(phrase("There is no column \"%1\". The columns are: %2.", nameOrNumber, listedBriefly(m_names, 30)));
}

} // namespace thymus
