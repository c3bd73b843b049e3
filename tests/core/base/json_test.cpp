#include "core/base/files.h"
#include "core/base/json.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>
#include <nlohmann/json.hpp>

namespace thymus::test {

class JsonTest : public QObject {
    Q_OBJECT

private slots:
    void aDocumentHasTheLibrarysText()
    {
        Json body = Json::parse(R"({"empty": [{}, [], ""], "list": [{"a": null}, 1.5, ["x"], {"b": {"c": [true]}}]})");
        for (int byte = 0; byte < 256; ++byte) {
            const std::string text = std::string(70, 'a') + static_cast<char>(byte) + "z";
            body["bytes"].push_back({{text, text}});
        }
        body["好"] = "瓜";
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.filePath("document.json").toStdString();
        writeDocument(path, {"sample", 3, "sample"}, body);
        body.update({{"format", "sample"}, {"version", 3}});
        QCOMPARE(FileBytes(path).view(), body.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
    }
};

THYMUS_TEST(JsonTest)

} // namespace thymus::test

#include "json_test.moc"
