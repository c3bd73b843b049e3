#include "core/network/files/network_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/network/files/bif.h"
#include "core/network/files/xmlbif.h"

#include <QStringDecoder>

namespace thymus {

Network readNetwork(const std::filesystem::path& path)
{
    const FileBytes file(path);
    const std::string_view bytes = file.view();
    try {
        if (bytes.size() > maxNetworkFileBytes)
            throw Error(phrase("A network file may have %1 MB at most.", maxNetworkFileBytes >> 20));
        const QByteArrayView view(bytes.data(), std::ssize(bytes));
        QStringDecoder decoder(QStringConverter::encodingForData(view).value_or(QStringConverter::Utf8));
        const std::string text = QString(decoder(view)).toStdString();
        return trimmed(text).starts_with('<') ? parseXmlBif(bytes) : parseBif(text);
    } catch (const Error& error) {
        throw Error(phrase("%1: %2", path.string(), error.what()));
    }
}

bool isNetworkFile(const std::filesystem::path& path)
{
    const std::string ending = extensionOf(path);
    return ending == ".bif" || ending == ".xml" || ending == ".xmlbif" || ending == ".bifxml";
}

void requireNetworkFile(const std::filesystem::path& path)
{
    if (!isNetworkFile(path))
        throw UsageError(phrase("%1: end the name in .bif for BIF, or in .xml for XMLBIF.", path.string()));
}

void writeNetwork(const std::filesystem::path& path, const Network& network)
{
    requireNetworkFile(path);
    writeFile(path, extensionOf(path) == ".bif" ? bifText(network) : xmlBifText(network));
}

} // namespace thymus
