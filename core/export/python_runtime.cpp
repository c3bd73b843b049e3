#include "core/export/python_runtime.h"

#include "core/base/text.h"

#include <QString>

namespace thymus::python {

const std::string_view entryPoints = R"py(

def predict_proba(row: Row) -> dict[str, float]:
    """The probability of each class."""
    return dict(zip(CLASSES, _calculate(row)[1]))


def predict(row: Row) -> str:
    """The predicted class."""
    return CLASSES[_calculate(row)[0]]
)py";

const std::string_view columns = R"py(

def _square(x: float) -> float:
    return x * x


def _folded(text: str) -> str:
    """In one case, with a letter for each letter."""
    return "".join(next(f for f in (c.casefold(), c.lower(), c) if len(f) == 1) for c in text)


def _name_key(name: str) -> str:
    return _folded(unicodedata.normalize("NFKC", " ".join(name.split())))


@dataclass
class _Column:
    name: str
    missing: tuple[str, ...]

    def cell(self, row: Row) -> object:
        """The column's name may differ in case or padding."""
        if self.name in row:
            return row[self.name]
        names = [name for name in row if _name_key(str(name)) == _name_key(self.name)]
        if len(names) != 1:
            raise KeyError(f"The row has no column {self.name!r}. Give None for a missing cell.")
        return row[names[0]]

    def text(self, cell: object) -> str:
        """Empty for a missing cell: None, a code for missing, or NaN, NA and NaT of pandas."""
        if not isinstance(cell, str) and (cell is None or str(cell) in ("nan", "NaN", "<NA>", "NaT")):
            return ""
        text = str(cell).strip(" \t\r\n")
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
            text = text.replace("\ufeff", "").replace("\u200b", "").strip()
        return "" if text in self.missing else text

    def unreadable(self, text: str, wanted: str) -> float:
        """A cell without digits is missing. Any other may be written in a way that only Thymus reads."""
        if any(c.isdigit() for c in text):
            raise ValueError(f"{text!r} in column {self.name!r} is not {wanted}.")
        return math.nan
)py";

const std::string_view labelColumns = R"py(

def _label_key(label: str, keeps_gaps: bool) -> "str | float":
    """Equal for labels that differ only in case, spaces, underscores, a full stop, or as 1 and 1.0 do."""
    key = unicodedata.normalize("NFKC", label)
    key = " ".join((key if keeps_gaps else key.replace("_", " ")).split())
    key = re.sub(r"(?<=.)[.。]$", "", key)
    key = _folded(key if keeps_gaps else re.sub(r"(?<!\d) | (?!\d)", "", key) or label)
    is_number = len(key) <= 15 and re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)", key)
    return float(key) if is_number else key


@dataclass
class _Labels(_Column):
    labels: tuple[str, ...]
    keeps_gaps: bool = False

    def __post_init__(self) -> None:
        self.exact = {label: place for place, label in enumerate(self.labels)}
        self.loose: dict[str | float, int] = {}
        for place, label in enumerate(self.labels):
            key = _label_key(label, self.keeps_gaps)
            self.loose[key] = len(self.labels) + 1 if key in self.loose else place

    def read(self, row: Row) -> int:
        """The label's place. After the last label come a missing cell, and then a new label."""
        cell = self.cell(row)
        if isinstance(cell, str) and cell in self.exact:
            return self.exact[cell]
        # A CSV file has an apostrophe before a label that looks like a formula.
        text = re.sub(r"^'(?=[' \t]*[-+=@])", "", self.text(cell))
        if not text:
            return len(self.labels)
        if text in self.exact:
            return self.exact[text]
        return self.loose.get(_label_key(text, self.keeps_gaps), len(self.labels) + 1)
)py";

const std::string_view numberColumns = R"py(

def _is_nines(x: float) -> bool:
    return not f"{x:.15g}".strip("-9.")


@dataclass
class _Numbers(_Column):
    pattern: str
    thousands: str
    # In a column of times: how many of the first field of 12:30 make an hour.
    clock: int = 0

    def read(self, row: Row) -> float:
        """NaN for a missing cell."""
        cell = self.cell(row)
        if isinstance(cell, (numbers.Real, decimal.Decimal)) and not isinstance(cell, bool):
            return float(cell) if math.isfinite(cell) else math.nan
        text = self.text(cell)
        if found := re.match(self.pattern, text):
            return float(found[1].replace(self.thousands, "").replace(",", "."))
        if self.clock and (found := re.fullmatch(r"(\d+):([0-5]\d)(?::([0-5]\d))?", text)):
            hours = (3600 * int(found[1]) + 60 * int(found[2]) + int(found[3] or 0)) / 3600
            return hours if found[3] else hours / self.clock
        return self.unreadable(text, "a number as in the training rows")
)py";

const std::string_view dateColumns = R"py(

@dataclass
class _Dates(_Column):
    # How the training rows wrote dates such as 01/02/2024: "dmy", "mdy" or not at all.
    order: str

    def read(self, row: Row) -> float:
        """Seconds since 1970, or NaN for a missing cell. A date without a zone is in UTC."""
        text = self.text(self.cell(row))
        year_first = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2"}.get(self.order, r"\g<0>")
        found = re.fullmatch(
            r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?"
            r" ?(?:Z|UTC|([-+])(\d\d):?(\d\d)?)?)?",
            re.sub(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", year_first, text),
        )
        if not found:
            return self.unreadable(text, "a date such as 2024-01-31")
        year, month, day, hour, minute = (int(part or 0) for part in found.groups()[:5])
        moment = datetime.datetime(year, month, day, hour, minute, tzinfo=datetime.timezone.utc)
        zone = 3600 * int(found[8] or 0) + 60 * int(found[9] or 0)
        return moment.timestamp() + float(found[6] or 0) + (zone if found[7] == "-" else -zone)
)py";

const std::string_view textColumns = R"py(

def _fold_word(word: str, fold_case: bool = True) -> str:
    word = unicodedata.normalize("NFKC", word)
    if fold_case:
        word = unicodedata.normalize("NFKC", _IGNORABLE.sub("", word.casefold()))
    return word.replace("’", "'")


def _single(x: float) -> float:
    """Rounded to single precision, in which the model was fitted."""
    return float(struct.unpack("f", struct.pack("f", x))[0])


@dataclass
class _Texts(_Column):
    def read(self, row: Row) -> str:
        return re.sub(r"^'(?=[' \t]*[-+=@])", "", self.text(self.cell(row)))


@dataclass
class _Tokenizer:
    removed: str
    remove_punctuation: bool
    fold_case: bool
    remove_digits: bool
    replacements: dict[str, str]
    stop_words: frozenset[str]
    knows_unspaced_scripts: bool

    def split(self, text: str) -> list[str]:
        if self.knows_unspaced_scripts and _UNSPACED.search(text):
            raise ValueError(f"{text[:40]!r} has a script whose words only Thymus can find.")
        words = []
        for chunk in re.split(r"[\x00-\x20]", text):
            for segment in self.segments(chunk):
                spelling = self.replacements.get(_fold_word(segment), segment)
                words += re.split(r"[\x00-\x20]", _fold_word(spelling, self.fold_case))
        if self.remove_digits:
            words = [self.without_digits(word) for word in words]
        return [word for word in words if word and _fold_word(word) not in self.stop_words]

    def segments(self, chunk: str) -> list[str]:
        if _fold_word(chunk) in self.replacements or (chunk.isascii() and chunk.isalpha()):
            return [chunk]
        parts = re.split(self.removed, chunk, flags=re.ASCII | re.IGNORECASE) if self.removed else [chunk]
        found = (segment for part in parts for segment in _SEGMENT.finditer(part))
        if not self.remove_punctuation:
            return [segment[0] for segment in found]
        return [segment[0] for segment in found if segment["word"] and not _NO_WORD_END.search(segment[0])]

    @staticmethod
    def without_digits(word: str) -> str:
        rest = "".join(c for c in word if not (c.isdecimal() and c <= "\uffff"))
        only_marks = all(unicodedata.category(c).startswith("P") for c in rest)
        return "" if rest != word and only_marks else rest


@dataclass
class _Vocabulary:
    characters: bool
    lengths: range
    marks: bool
    counted: bool
    idf: Sequence[float]
    names: Sequence[str]

    def __post_init__(self) -> None:
        self.places = {name: place for place, name in enumerate(self.names)}

    def grams(self, words: list[str]) -> list[str]:
        if not self.characters:
            items = ["<s>", *words, "</s>"] if self.marks else words
            return [" ".join(items[at : at + n]) for n in self.lengths for at in range(len(items) - n + 1)]
        letters = _SPACE_BY_SYLLABLE.sub("", f" {' '.join(words)} ")
        return [
            letters[at : at + n]
            for at, first in enumerate(letters)
            for n in ((1, 2, 3) if first >= "\u2e80" and _SYLLABLE.match(first) else (3, 4, 5))
            if at + n <= len(letters)
        ]

    def features(self, words: list[str]) -> dict[int, float]:
        """The value of each known word, phrase or run of characters, by its place."""
        values: dict[int, float] = {}
        for gram in self.grams(words) if words else ():
            if (place := self.places.get(gram)) is not None:
                values[place] = values.get(place, 0.0) + 1 if self.counted else 1.0
        if not (self.counted and self.idf):
            return values
        values = {place: _single(count * self.idf[place]) for place, count in values.items()}
        length = math.hypot(*values.values())
        return {place: _single(value / length) for place, value in values.items()}
)py";

const std::string_view kernels = R"py(

def _kernel_sum(x: float, top: float, following: int, kernels: Sequence[float], width: float) -> float:
    """Over the kernels near x. The list has a centre and a weight for each."""
    near = kernels[2 * max(following - {1}, 0) : 2 * (following + {1})]
    exponents = (-min(_square((x - centre) / width), {0}) / 2 - top for centre in near[::2])
    return sum(weight * math.exp(e) for weight, e in zip(near[1::2], exponents) if e > {2})
)py";

std::string literal(std::string_view text)
{
    QString quoted = "\"";
    for (const char32_t character : QString::fromUtf8(text).toStdU32String()) {
        if (character == '"' || character == '\\')
            quoted += '\\';
        if (character == ' ' || (QChar::isPrint(character) && !QChar::isSpace(character)))
            quoted += QString::fromUcs4(&character, 1);
        else if (character <= 0xFFFF)
            quoted += QString("\\u%1").arg(static_cast<uint>(character), 4, 16, QChar('0'));
        else
            quoted += QString("\\U%1").arg(static_cast<uint>(character), 8, 16, QChar('0'));
    }
    return quoted.toStdString() + '"';
}

std::string bracketed(std::string_view open, const std::vector<std::string>& items, std::string_view close,
                      std::size_t indent, std::size_t column)
{
    constexpr std::size_t lineWidth = 110;
    std::string text(open);
    if (const std::string line = joined(items); column + line.size() <= lineWidth)
        return text.append(line).append(items.size() == 1 && open == "(" ? "," : "").append(close);
    std::size_t used = lineWidth;
    for (const std::string& item : items) {
        const bool breaks = used + item.size() + 2 > lineWidth;
        text.append(breaks ? "\n" : "").append(breaks ? indent + 4 : 1, ' ').append(item).append(",");
        used = (breaks ? indent + 3 : used) + item.size() + 2;
    }
    return text.append("\n").append(indent, ' ').append(close);
}

} // namespace thymus::python
