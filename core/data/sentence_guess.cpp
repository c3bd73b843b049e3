#include "core/data/sentence_guess.h"

#include "core/data/role_guess.h"
#include "core/data/summary.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

constexpr double longerThanAnyAddress = 20;

struct TextShape {
    double words = 0;
    double smallWords = 0;
    double capitalWords = 0;
    double textsWithDigits = 0;
    double streets = 0;
};

/// What one letter adds to the count of words, in a script that has no spaces; otherwise 0.
double wordsPerLetter(char32_t letter)
{
    switch (QChar::script(letter)) {
    case QChar::Script_Han:
        return 0.6;
    case QChar::Script_Hiragana:
    case QChar::Script_Katakana:
    case QChar::Script_Thai:
    case QChar::Script_Lao:
    case QChar::Script_Khmer:
    case QChar::Script_Myanmar:
    case QChar::Script_Tibetan:
        return 0.35;
    default:
        return 0;
    }
}

/// The start is enough to judge by.
QString startOfText(std::string_view text)
{
    return QString::fromUtf8(text.substr(0, 400));
}

/// A word is what lies between spaces, if it has a letter and no digit.
void addShape(const QString& text, TextShape& shape)
{
    bool anyDigit = false;
    char32_t firstLetter = 0;
    bool digitInWord = false;
    for (const char32_t character : (text + ' ').toUcs4()) {
        if (QChar::isSpace(character)) {
            const bool word = firstLetter != 0 && !digitInWord;
            shape.words += word ? 1 : 0;
            shape.smallWords += word && QChar::isLower(firstLetter) ? 1 : 0;
            shape.capitalWords += word && QChar::isUpper(firstLetter) ? 1 : 0;
            firstLetter = 0;
            digitInWord = false;
        } else if (QChar::isDigit(character)) {
            anyDigit = digitInWord = true;
        } else if (QChar::isLetter(character)) {
            shape.words += wordsPerLetter(character);
            firstLetter = firstLetter == 0 && wordsPerLetter(character) == 0 ? character : firstLetter;
        }
    }
    shape.textsWithDigits += anyDigit ? 1 : 0;
}

bool namesAStreet(const QString& text)
{
    static const QRegularExpression street(
        R"(\b(street|st|road|rd|avenue|ave|av|lane|ln|drive|dr|boulevard|blvd|court|ct|suite|apt|box|jalan|jl|jln|gang|)"
        R"(rt|rue|calle|avenida|rua|via|ul|ул|улица|đường)\b|(straße|strasse|str\.|weg|straat|gatan)\b|[路街号號区區丁]|)"
        R"(ถนน|ซอย|ตำบล|شارع)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    return street.match(text).hasMatch();
}

/// For each text of a sample.
TextShape meanShape(const std::vector<std::string>& labels)
{
    const std::vector<RowIndex> sample = spreadRows(labels.size(), 300);
    TextShape shape;
    for (const RowIndex label : sample) {
        const QString text = startOfText(labels[label]);
        addShape(text, shape);
        shape.streets += namesAStreet(text) ? 1 : 0;
    }
    for (double* sum : {&shape.words, &shape.smallWords, &shape.capitalWords, &shape.textsWithDigits, &shape.streets})
        *sum /= static_cast<double>(std::max<std::size_t>(sample.size(), 1));
    return shape;
}

enum class TextName { Other, Sentences, Identity };

TextName kindOfTextName(const std::string& name)
{
    static const std::set<std::string> sentences{
        "text",      "review",  "tweet",  "comment",  "message",  "sentence", "title", "headline", "description",
        "subject",   "content", "body",   "query",    "question", "feedback", "note",  "summary",  "complaint",
        "utterance", "teks",    "ulasan", "komentar", "judul",    "评论",     "内容",  "文本",     "标题"};
    static const std::set<std::string> identities{
        "name", "fullname", "username", "author",  "address",   "addr", "street", "location", "url",  "path",
        "nama", "alamat",   "nombre",   "adresse", "anschrift", "姓名", "名称",   "地址",     "氏名", "住所"};
    const std::vector<std::string> words = nameWords(name);
    // The last word decides "review_author", and the first "nama pelanggan" and "address_line_1".
    for (const std::string& word : {words.back(), words.front()}) {
        const std::string singular = word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
        if (identities.contains(word) || identities.contains(singular))
            return TextName::Identity;
        if (word == words.back() && (sentences.contains(word) || sentences.contains(singular)))
            return TextName::Sentences;
    }
    return TextName::Other;
}

} // namespace

double roughWordCount(std::string_view text)
{
    TextShape shape;
    addShape(startOfText(text), shape);
    return shape.words;
}

bool isWrittenAsSentences(const std::vector<std::string>& labels)
{
    const TextShape shape = meanShape(labels);
    const bool capitalised = shape.capitalWords > 1.5 * shape.smallWords;
    const bool addresses = shape.textsWithDigits > 0.6 && (shape.streets > 0.6 || (capitalised && shape.words < 10));
    // A full name has up to five words. Small first letters rule one out, in the scripts that have them.
    const bool cased = 2 * (shape.smallWords + shape.capitalWords) > shape.words;
    return shape.words >= longerThanAnyAddress || (!addresses && shape.words >= (!cased ? 5 : capitalised ? 6 : 3.5));
}

bool holdsSentences(const Attribute& attribute)
{
    const TextName named = kindOfTextName(attribute.name);
    if (named == TextName::Other)
        return isWrittenAsSentences(attribute.labels);
    return meanShape(attribute.labels).words >= (named == TextName::Sentences ? 1.5 : longerThanAnyAddress);
}

} // namespace thymus
