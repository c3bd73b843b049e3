#include "core/io/folders/text_folder.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/folders/class_folders.h"
#include "core/io/formats.h"
#include "core/io/images/image_folder.h"
#include "core/io/text/text_file.h"

#include <algorithm>
#include <atomic>

namespace thymus {
namespace {

namespace fs = std::filesystem;

struct TextOfFile {
    fs::path path;
    std::string label;
    /// None if the file is not text.
    std::optional<std::string> text = {};
};

std::optional<std::string> textIfAny(const fs::path& path, const std::string& encoding, const RunContext& context)
{
    std::error_code absent;
    if (fs::file_size(path, absent) > (maxRowMegabytes << 20) && !absent)
        throw Error(phrase("%1 is larger than the limit of %2 MB for one row.", path.string(), maxRowMegabytes));
    try {
        const std::string text = readTextFile(path, context, encoding);
        const auto controls = std::ranges::count_if(text, [](unsigned char byte) { return byte < '\t'; });
        if (text.starts_with("%PDF-") || 100 * controls > std::ssize(text))
            return std::nullopt;
        const std::size_t first = std::min(text.find_first_not_of(" \t\r\n"), text.size());
        return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
    } catch (const UsageError&) {
        if (!encoding.empty())
            throw;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the caller names the skipped files
    }
    return std::nullopt;
}

Dataset tableOfTexts(std::vector<TextOfFile> files, const fs::path& folder)
{
    std::vector<std::string> names;
    std::vector<std::string> texts;
    std::vector<std::string> labels;
    for (TextOfFile& file : files) {
        names.push_back(file.path.lexically_relative(folder).generic_string());
        texts.push_back(std::move(*file.text));
        labels.push_back(std::move(file.label));
    }
    std::vector columns{columnOfTexts({"file", ColumnType::Text}, names),
                        columnOfTexts({"text", ColumnType::Text}, texts),
                        columnOfTexts({"class", ColumnType::Nominal}, labels)};
    std::vector roles{Role::Ignored, Role::Predictor, Role::Class};
    if (columns.back()->attribute().labels.empty()) {
        columns.pop_back();
        roles.pop_back();
    }
    return {std::move(columns), std::move(roles)};
}

} // namespace

bool isTextFile(const fs::path& path)
{
    std::error_code absent;
    return (extensionOf(path) == ".txt" || (readerByExtension(path) == nullptr && !isImageFile(path))) &&
           fs::is_regular_file(path, absent);
}

bool holdsTextFiles(const fs::path& path)
{
    constexpr std::size_t enoughToJudge = 100'000;
    std::size_t texts = 0;
    std::size_t others = 0;
    std::error_code failure;
    const auto options =
        fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator entry(path, options, failure), end;
         !failure && entry != end && texts + others < enoughToJudge; entry.increment(failure)) {
        std::error_code unknown;
        if (isHiddenEntry(entry->path()))
            entry.disable_recursion_pending();
        else if (!entry->is_directory(unknown))
            ++(isTextFile(entry->path()) ? texts : others);
    }
    return texts > 2 * others;
}

LoadedTable readTextFolder(const fs::path& folder, const ReadOptions& options, const RunContext& context)
{
    const RunContext reading = context.withOwnWarnings();
    std::vector<TextOfFile> files;
    std::vector<std::string> skipped;
    const auto take = [&](const fs::path& path, const std::string& label) {
        if (isTextFile(path))
            files.push_back({path, label});
        else
            skipped.push_back(path.lexically_relative(folder).string());
        if (files.size() > maxTextFiles)
            throw Error(
                phrase("There are more than %1 text files, which is the most that Thymus reads.", maxTextFiles));
    };
    visitClassFolders(folder, take, reading);
    std::atomic<std::size_t> done = 0;
    parallelFor(files.size(), [&](std::size_t index) {
        context.throwIfStopped();
        files[index].text = textIfAny(files[index].path, options.encoding, context.withProgress({}));
        context.reportProgress(static_cast<double>(++done) / static_cast<double>(files.size()));
    });
    for (const TextOfFile& file : files) {
        if (!file.text)
            skipped.push_back(file.path.lexically_relative(folder).string());
    }
    std::erase_if(files, [](const TextOfFile& file) { return !file.text; });
    if (files.empty())
        throw Error(phrase("No file in the folder is plain text. Save PDF and Word documents as text first."));
    if (!skipped.empty())
        reading.warn(phrase("Skipped files that cannot be read as plain text: %1.", listedBriefly(skipped, 5)));
    if (!options.types.empty())
        reading.warn(phrase("The columns of a folder of texts keep their types."));
    return tableOfFolder(tableOfTexts(std::move(files), folder), reading.warnings());
}

} // namespace thymus
