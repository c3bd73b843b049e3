#include "app/commands/command.h"

#include "app/commands/commands.h"
#include "app/commands/terminal.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <iostream>
#include <map>

namespace thymus {
namespace {

struct CommonOptions {
    int seed = 1;
    int threads = 0;
    bool json = false;
};

/// CLI11 would read 010 as octal.
std::string withoutLeadingZeros(const std::string& number)
{
    const std::size_t start = number.starts_with('+') ? 1 : 0;
    return number.empty() ? number : number.substr(std::min(number.find_first_not_of('0', start), number.size() - 1));
}

bool isCommandOf(CLI::App& app, const std::string& word)
{
    return word.starts_with('-') ||
           !app.get_subcommands([&](CLI::App* command) { return command->check_name(word); }).empty();
}

constexpr const char* outputType = "FILE";
constexpr const char* namedOutputType = "KIND=FILE";

/// A command's own checks cover its positional inputs, since some may be rewritten in place.
void checkOutputsDiffer(const CLI::App& command)
{
    std::map<std::filesystem::path, std::pair<std::string, bool>> uses;
    for (const CLI::Option* option : command.get_options([](const CLI::Option* one) { return one->nonpositional(); })) {
        const bool named = option->get_type_name() == namedOutputType;
        const bool writes = named || option->get_type_name() == outputType;
        for (const std::string& value : option->results()) {
            std::error_code absent;
            const std::filesystem::path file = realPath(value.substr(named ? value.find('=') + 1 : 0));
            if (file.empty() || std::filesystem::is_other(file, absent) ||
                (!writes && !std::filesystem::is_regular_file(file, absent)))
                continue;
            const auto [earlier, isNew] = uses.try_emplace(file, option->get_name(), writes);
            if (!isNew && (writes || earlier->second.second)) {
                throw UsageError(phrase("%1 and %2 both name %3, so one would be lost. Choose another name.",
                                        earlier->second.first, option->get_name(), file.filename().string()));
            }
        }
    }
}

void runAction(const Command::Action& action, const CommonOptions& options)
{
    std::optional<ThreadLimit> limit;
    if (options.threads > 0)
        limit.emplace(options.threads);
    Terminal terminal;
    const RunContext context = RunContext(options.seed).withProgress([&](double done) { terminal.showProgress(done); });
    action(Invocation(context, options.json, terminal));
    for (const std::string& warning : context.warnings())
        terminal.printError(phrase("Warning: %1", warning));
}

} // namespace

Command Command::subcommand(const std::string& name, const std::string& help) const
{
    m_app->require_subcommand(1);
    return Command(*m_app->add_subcommand(name, help)->require_subcommand(0));
}

void Command::text(const std::string& name, std::string& target, const std::string& help, Need need) const
{
    m_app->add_option(name, target, help)->required(need == Need::Required);
}

void Command::output(const std::string& name, std::string& target, const std::string& help, Need need) const
{
    m_app->add_option(name, target, help)->required(need == Need::Required)->type_name(outputType);
}

void Command::namedOutputs(const std::string& name, std::vector<std::string>& target, const std::string& help) const
{
    list(name, target, help);
    m_app->get_option(name)->type_name(namedOutputType);
}

void Command::list(const std::string& name, std::vector<std::string>& target, const std::string& help, Need need) const
{
    // Through a callback, because CLI11 would split a name in square brackets into a list.
    m_app
        ->add_option(name, CLI::callback_t([&target](const CLI::results_t& values) {
                         target = values;
                         return true;
                     }),
                     help)
        ->type_name("TEXT")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->allow_extra_args(!name.starts_with('-'))
        ->required(need == Need::Required);
}

void Command::each(const std::string& name, const std::function<void(const std::string&)>& take,
                   const std::string& help) const
{
    m_app->add_option_function<std::string>(name, take, help)->trigger_on_parse();
}

void Command::choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                     const std::string& help) const
{
    m_app->add_option(name, target, help)->check(CLI::IsMember(choices));
}

void Command::integer(const std::string& name, int& target, int minimum, int maximum, const std::string& help,
                      Need need) const
{
    CLI::Option* option = m_app->add_option(name, target, help)
                              ->transform(withoutLeadingZeros)
                              ->check(CLI::Range(minimum, maximum).description(""));
    if (need == Need::Required)
        option->required();
    else if (target >= minimum)
        option->capture_default_str();
}

void Command::real(const std::string& name, double& target, double minimum, double maximum,
                   const std::string& help) const
{
    // CLI11's own conversion follows the user's locale.
    const auto assign = [&target, name, minimum, maximum](const std::string& text) {
        const std::optional<double> value = parseNumber(text);
        if (!value || *value < minimum || *value > maximum)
            throw UsageError(phrase("%1 must be a number from %2 to %3, not \"%4\".", name, minimum, maximum, text));
        target = *value;
    };
    m_app->add_option_function<std::string>(name, assign, help)
        ->type_name("NUMBER")
        ->default_str(target >= minimum ? formatNumber(target) : "");
}

void Command::eachFlag(const std::string& name, const std::function<void()>& take, const std::string& help) const
{
    m_app->add_flag_callback(name, take, help)->trigger_on_parse();
}

void Command::flag(const std::string& name, bool& target, const std::string& help) const
{
    m_app->add_flag(name, target, help);
}

void Command::flag(const std::string& name, const std::function<void()>& given, const std::string& help) const
{
    m_app->add_flag_callback(name, given, help);
}

void Command::setting(const std::string& name, const std::function<void(const std::string&)>& take,
                      const std::string& help, const std::string& shownDefault) const
{
    m_app->add_option_function<std::string>(name, take, help)->type_name("VALUE")->default_str(shownDefault);
}

void Command::exclude(const std::string& name, const std::string& other) const
{
    m_app->get_option(name)->excludes(other);
}

void Command::onRun(Action action) const
{
    const auto options = std::make_shared<CommonOptions>();
    integer("--seed", options->seed, 0, 2'000'000'000, phrase("Seed of all random choices"));
    integer("--threads", options->threads, 1, 1024, phrase("Most threads to use; all cores unless given"));
    flag("--json", options->json, phrase("Print one JSON object"));
    m_app->callback([app = m_app, action = std::move(action), options] {
        checkOutputsDiffer(*app);
        runAction(action, *options);
    });
}

int runCommandLine(int argc, char** argv)
{
    CLI::App app(phrase("Thymus: a workbench for Bayesian classifiers. With no command, or with just a file, it "
                        "opens the window."),
                 "thymus");
    // On Windows, CLI11 would take a path that starts with a slash for an option.
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "Thymus " THYMUS_VERSION);
    addCommands(Command(app));
    try {
        if (argc > 1 && !isCommandOf(app, argv[1])) {
            std::vector<std::string> names;
            for (const CLI::App* command : app.get_subcommands({}))
                names.push_back(command->get_name());
            throw UsageError(phrase("There is no command \"%1\". Use one of: %2.", argv[1], joined(names)));
        }
        app.parse(argc, argv);
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const UsageError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    } catch (...) {
        std::cerr << describeCurrentException() << '\n';
        return 1;
    }
}

bool namesCommand(const std::string& word)
{
    CLI::App app;
    addCommands(Command(app));
    return isCommandOf(app, word);
}

} // namespace thymus
