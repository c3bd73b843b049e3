#include "core/io/images/image_folder.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/open_file.h"
#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/io/folders/class_folders.h"
#include "core/io/images/image_features.h"

#include <QFile>
#include <QImageReader>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

namespace thymus {
namespace {

namespace fs = std::filesystem;

struct ImageFile {
    fs::path path;
    /// Empty for an image that lies in no subfolder.
    std::string label;
    std::vector<double> features = {};
    std::string failure = {};
};

/// Transparent parts count as white paper.
void flattenOnWhite(QImage& image)
{
    image.convertTo(image.hasAlphaChannel() ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    for (QRgb& colour : std::span(reinterpret_cast<QRgb*>(image.bits()), image.width() * image.height()))
        colour += 0x01010101U * (255 - qAlpha(colour));
}

/// Qt paints the lost part of a cut-off JPEG grey, and reports success. A whole one has an end marker after the
/// start of its scan; those before it belong to a thumbnail.
bool isCutOffJpeg(std::string_view bytes)
{
    if (!bytes.starts_with("\xFF\xD8"))
        return false;
    const auto byte = [&](std::size_t at) { return static_cast<std::size_t>(static_cast<unsigned char>(bytes[at])); };
    std::size_t at = 2;
    while (at + 4 <= bytes.size() && byte(at) == 0xFF && byte(at + 1) != 0xDA)
        at += byte(at + 1) == 0xFF ? 1 : 2 + 256 * byte(at + 2) + byte(at + 3);
    return bytes.find("\xFF\xD9", at) == std::string_view::npos;
}

void measureImage(ImageFile& file)
{
    QFile device;
    std::error_code failure;
    if (!fs::is_regular_file(file.path, failure) || !openForReading(device, file.path)) {
        file.failure = phrase("the file cannot be opened");
        return;
    }
    if (const uchar* bytes = device.map(0, device.size());
        bytes && isCutOffJpeg({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(device.size())})) {
        file.failure = phrase("the file is cut off");
        return;
    }
    QImageReader reader(&device);
    reader.setAutoTransform(true);
    const QSize size = reader.size().scaled(featureImageSide, featureImageSide, Qt::KeepAspectRatio).expandedTo({4, 4});
    // A JPEG decodes much faster at a fraction of its size. A palette has no colours in between, so it must go first.
    const bool hasPalette =
        reader.imageFormat() >= QImage::Format_Mono && reader.imageFormat() <= QImage::Format_Indexed8;
    if (reader.size().isValid() && !hasPalette)
        reader.setScaledSize(size);
    QImage image = reader.read();
    if (image.isNull()) {
        file.failure = reader.errorString().toStdString();
        return;
    }
    flattenOnWhite(image);
    if (hasPalette) {
        const bool turned = reader.transformation().testFlag(QImageIOHandler::TransformationRotate90);
        image = image.scaled(turned ? size.transposed() : size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }
    const auto width = static_cast<std::size_t>(image.width());
    const auto height = static_cast<std::size_t>(image.height());
    file.features = imageFeatures({width, height, {reinterpret_cast<const QRgb*>(image.constBits()), width * height}});
}

void dropUnreadable(std::vector<ImageFile>& images, const RunContext& context)
{
    constexpr std::size_t named = 20;
    std::size_t count = 0;
    for (const ImageFile& image : images) {
        if (image.features.empty() && ++count <= named)
            context.warn(phrase("Skipped %1: %2.", image.path.string(), image.failure));
    }
    if (count > named)
        context.warn(phrase("Skipped %1 more unreadable images.", count - named));
    std::erase_if(images, [](const ImageFile& image) { return image.features.empty(); });
}

Dataset tableOfImages(const std::vector<ImageFile>& images)
{
    std::vector<std::string> texts(images.size());
    std::ranges::transform(images, texts.begin(), [](const ImageFile& image) { return image.path.string(); });
    std::vector<ColumnPtr> columns{columnOfTexts({"image", ColumnType::Text}, texts)};
    for (const std::string& name : imageFeatureNames()) {
        Buffer<double> numbers(images.size());
        std::ranges::transform(images, numbers.begin(),
                               [&](auto& image) { return image.features[columns.size() - 1]; });
        columns.push_back(std::make_shared<const Column>(Attribute{name}, std::move(numbers)));
    }
    std::vector roles(columns.size(), Role::Predictor);
    roles.front() = Role::Ignored;
    std::ranges::transform(images, texts.begin(), &ImageFile::label);
    if (ColumnPtr classes = columnOfTexts({"class", ColumnType::Nominal}, texts);
        !classes->attribute().labels.empty()) {
        columns.push_back(std::move(classes));
        roles.push_back(Role::Class);
    }
    return {std::move(columns), std::move(roles)};
}

} // namespace

bool isImageFile(const fs::path& path)
{
    // Some of these need a plug-in of Qt's. Without it they are reported, rather than passed over.
    static const std::set<std::string> endings{".jpg", ".jpeg", ".jfif", ".png",  ".bmp",  ".gif",  ".pbm",
                                               ".pgm", ".ppm",  ".tif",  ".tiff", ".webp", ".heic", ".avif"};
    return endings.contains(extensionOf(path));
}

Dataset readImageFolder(const fs::path& folder, const RunContext& context)
{
    std::error_code failure;
    const fs::path root = normalPath(absolutePath(folder));
    std::vector<ImageFile> images;
    const auto take = [&](const fs::path& path, const std::string& label) {
        if (isImageFile(path))
            images.push_back({path, label});
        if (images.size() > maxImages)
            throw Error(phrase("There are more than %1 images, which is the most that Thymus reads.", maxImages));
    };
    if (fs::is_directory(root, failure))
        visitClassFolders(root, take, context);
    else if (isImageFile(root))
        images.push_back({root, ""});
    else
        throw Error(phrase("This is not a folder."));
    if (images.empty())
        throw Error(phrase(
            "The folder has no images and no texts. Put JPEG, PNG or text files in a subfolder for each class."));

    std::atomic<std::size_t> done = 0;
    parallelFor(images.size(), [&](std::size_t index) {
        context.throwIfStopped();
        measureImage(images[index]);
        context.reportProgress(static_cast<double>(++done) / static_cast<double>(images.size()));
    });
    const ImageFile first = images.front();
    dropUnreadable(images, context);
    if (images.empty())
        throw Error(phrase("No image can be read (%1: %2).", first.path.filename().string(), first.failure));
    return tableOfImages(images);
}

} // namespace thymus
