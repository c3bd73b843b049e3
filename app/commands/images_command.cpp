#include "app/commands/commands.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/images/image_table.h"
#include "core/io/output/dataset_writer.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct ImagesArguments {
    std::string folder;
    std::string output;
    bool paths = false;
};

void runImages(const ImagesArguments& arguments, const Invocation& call)
{
    checkOutputPath(arguments.output, arguments.folder, {".csv", ".arff", ".xlsx"});
    if (!holdsImages(arguments.folder))
        throw Error(phrase("%1 is not a folder.", arguments.folder));
    const Dataset table = readTable(arguments.folder, {}, call.context()).dataset;
    std::vector<Role> roles = table.roles();
    roles.front() = arguments.paths ? Role::Predictor : Role::Ignored;
    writeDataset(arguments.output, table.withRoles(roles), call.context());

    const auto classColumn = table.classIndex();
    const auto classes = classColumn ? table.column(*classColumn).attribute().labels : std::vector<std::string>();
    const std::size_t features = table.predictorIndices().size();
    if (call.wantsJson()) {
        call.printJson({{"rows", table.rowCount()}, {"features", features}, {"classes", classes}});
        return;
    }
    call.print(phrase("Saved %1 features of %2 images in %3 classes to %4.", features, table.rowCount(), classes.size(),
                      arguments.output) +
               '\n');
}

} // namespace

void addImagesCommand(const Command& program)
{
    const auto arguments = std::make_shared<ImagesArguments>();
    const Command command = program.subcommand("images", phrase("Turn a folder of images into a table of features"));
    command.text("DIR", arguments->folder, phrase("A folder with a subfolder for each class"), Command::Need::Required);
    command.output("-o,--output", arguments->output, phrase("The table to write: .csv, .arff or .xlsx"),
                   Command::Need::Required);
    command.flag("--paths", arguments->paths, phrase("Add a first column with each image's path"));
    command.onRun([arguments](const Invocation& call) { runImages(*arguments, call); });
}

} // namespace thymus
