#include "widgets/plots/figure_editor.h"

#include "widgets/forms/number_box.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/figure_edits.h"
#include "widgets/plots/figure_export.h"
#include "widgets/workspace/workspace.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QCoreApplication>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>

namespace thymus {
namespace {

constexpr double pixelsPerCentimetre = 96 / 2.54;
constexpr QSize editorPreviewSize(560, 480);

class FigureEditor : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(FigureEditor)

public:
    FigureEditor(QWidget* parent, Workspace& workspace, Figure figure)
        : QDialog(parent), m_figure(std::move(figure)), m_edits(FigureEdits::of(workspace.settings()))
    {
        setWindowTitle(tr("Edit figure"));
        setAccessibleName(windowTitle());
        setAttribute(Qt::WA_DeleteOnClose);
        m_preview->setAccessibleName(tr("Preview"));
        m_preview->setAlignment(Qt::AlignCenter);
        m_preview->setFixedSize(editorPreviewSize);
        m_fields->setFixedWidth(400);

        const auto reset = [this] {
            m_edits.figures.erase(m_figure.identity());
            if (m_styleForAll)
                m_edits.style = {};
            fill();
        };
        QPushButton* apply = makeButton(tr("Apply"), [this] { accept(); }, "primary");
        QVBoxLayout* layout =
            columnOf({widgetOf(rowOf({m_fields, m_preview}, 16)),
                      widgetOf(rowOf({makeButton(tr("Reset"), reset),
                                      makeLabel(tr("The project keeps these edits, and the report uses them."), "hint"),
                                      nullptr, makeButton(tr("Cancel"), [this] { reject(); }), apply}))},
                     12);
        layout->setContentsMargins(24, 16, 24, 16);
        layout->setSizeConstraint(QLayout::SetFixedSize);
        setLayout(layout);
        for (QPushButton* button : findChildren<QPushButton*>())
            button->setAutoDefault(false);
        apply->setDefault(true);
        connect(this, &QDialog::accepted, &workspace, [this, &workspace] {
            workspace.edit(tr("Edit the figure"), [this](Settings& settings) { edited().storeIn(settings); });
        });
        connect(&m_job, &Job::failed, m_preview, &QLabel::setText);
        m_styleForAll = !edit().style && m_edits.style != PrintStyle();
        fill();
    }

private:
    FigureEdit& edit() { return m_edits.figures[m_figure.identity()]; }

    FigureEdits edited() const
    {
        FigureEdits edits = m_edits;
        if (m_styleForAll) {
            edits.style = m_style;
            for (auto& figure : edits.figures)
                figure.second.style.reset();
        }
        FigureEdit& own = edits.figures[m_figure.identity()];
        own.style = m_style == edits.style ? std::nullopt : std::optional(m_style);
        std::erase_if(own.curves, [](const auto& curve) { return curve.second == CurveEdit(); });
        return edits;
    }

    void fill()
    {
        m_style = edit().style.value_or(m_edits.style);
        auto* form = new QFormLayout;
        form->setContentsMargins(0, 0, 8, 0);
        form->setVerticalSpacing(6);
        addTexts(*form);
        addPrintFields(*form);
        const std::vector<FigureCurve> curves = curvesOf(m_figure);
        if (!curves.empty())
            form->addRow(makeLabel(tr("Curves and bars"), "heading"));
        for (const FigureCurve& curve : curves)
            form->addRow(curveFields(curve));
        clearLayout(m_fields->widget()->layout());
        m_fields->widget()->layout()->addWidget(widgetOf(form));
        draw();
    }

    QLineEdit* textField(const QString& name, const QString& text, std::function<void(const QString&)> typed)
    {
        auto* field = new QLineEdit(text);
        field->setAccessibleName(name);
        field->setCursorPosition(0);
        connect(field, &QLineEdit::textEdited, this, [this, typed = std::move(typed)](const QString& words) {
            typed(words);
            draw();
        });
        return field;
    }

    QCheckBox* tickBox(const QString& text, bool ticked, std::function<void(bool)> toggled)
    {
        auto* box = new QCheckBox(text);
        box->setAccessibleName(text);
        box->setChecked(ticked);
        connect(box, &QCheckBox::toggled, this, [this, toggled = std::move(toggled)](bool on) {
            toggled(on);
            draw();
        });
        return box;
    }

    void addTexts(QFormLayout& form)
    {
        for (const FigureText& text : textsOf(m_figure)) {
            const auto typed = edit().texts.find(text.key);
            form.addRow(text.label, textField(text.label, typed == edit().texts.end() ? text.text : typed->second,
                                              [this, text](const QString& words) {
                                                  edit().texts[text.key] = words;
                                                  if (words == text.text)
                                                      edit().texts.erase(text.key);
                                              }));
        }
    }

    NumberBox* sideField(const QString& name, Qt::Orientation side)
    {
        const auto resizeTo = [this, side](double centimetres) {
            QSize size = edited().appliedTo(m_figure).printSize;
            (side == Qt::Horizontal ? size.rwidth() : size.rheight()) = qRound(centimetres * pixelsPerCentimetre);
            edit().size = size;
            draw();
        };
        return new NumberBox(name, leastFigurePixels / pixelsPerCentimetre, mostFigurePixels / pixelsPerCentimetre, 1,
                             resizeTo);
    }

    void addPrintFields(QFormLayout& form)
    {
        form.addRow(makeLabel(tr("In exports and reports"), "heading"));
        m_width = sideField(tr("Width"), Qt::Horizontal);
        m_height = sideField(tr("Height"), Qt::Vertical);
        form.addRow(tr("Size"),
                    rowOf({m_width, makeLabel("×", "muted"), m_height, makeLabel(tr("cm"), "muted"), nullptr}));

        QStringList families = QFontDatabase::families();
        if (!m_style.font.isEmpty() && !families.contains(m_style.font))
            families << m_style.font;
        QComboBox* family = makeCombo(tr("Font"), [this, families](int index) {
            m_style.font = families.value(index - 1);
            draw();
        });
        fillCombo(family, QStringList{tr("Default")} + families, static_cast<int>(families.indexOf(m_style.font)) + 1);
        auto* points = new NumberBox(tr("Font size"), leastFontPoints, mostFontPoints, 1, [this](double size) {
            m_style.points = size;
            draw();
        });
        points->display(m_style.points);
        QHBoxLayout* font = rowOf({family, points, makeLabel(tr("pt"), "muted")});
        font->setStretch(0, 1);
        form.addRow(tr("Font"), font);
        form.addRow(QString(),
                    tickBox(tr("Greyscale"), m_style.greyscale, [this](bool on) { m_style.greyscale = on; }));
        form.addRow(QString(), tickBox(tr("Same font and greyscale in all figures"), m_styleForAll,
                                       [this](bool on) { m_styleForAll = on; }));
    }

    QLayout* curveFields(const FigureCurve& curve)
    {
        const QString key = curve.key;
        const QString label = key.isEmpty() ? tr("All marks") : key;
        const CurveEdit now = edit().curves[key];
        QCheckBox* shown = tickBox({}, !now.hidden, [this, key](bool on) { edit().curves[key].hidden = !on; });
        shown->setAccessibleName(tr("Show %1").arg(label));
        shown->setToolTip(plainToolTip(shown->accessibleName()));
        QLineEdit* name =
            textField(tr("Name of %1").arg(label), now.name.value_or(label), [this, key](const QString& words) {
                edit().curves[key].name = words == key ? std::nullopt : std::optional(words);
            });
        shown->setEnabled(!key.isEmpty());
        name->setEnabled(!key.isEmpty());

        QPushButton* colour = makeButton({}, {});
        colour->setAutoDefault(false);
        colour->setAccessibleName(tr("Colour of %1").arg(label));
        colour->setToolTip(plainToolTip(colour->accessibleName()));
        const QRgb usual = curve.ink.in(Theme::light()).rgb();
        colour->setIcon(swatchIcon(now.colour.value_or(usual)));
        connect(colour, &QPushButton::clicked, this, [this, key, colour, usual] {
            auto* dialog = new QColorDialog(edit().curves[key].colour.value_or(usual), this);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            connect(dialog, &QColorDialog::colorSelected, this, [this, key, colour](const QColor& chosen) {
                edit().curves[key].colour = chosen.rgb();
                colour->setIcon(swatchIcon(chosen));
                draw();
            });
            dialog->open();
        });
        return rowOf({shown, colour, name}, 6);
    }

    void draw()
    {
        const Drawing drawing = drawingOf(edited().appliedTo(m_figure));
        m_width->display(drawing.size.width() / pixelsPerCentimetre);
        m_height->display(drawing.size.height() / pixelsPerCentimetre);
        const auto work = [drawing, ratio = devicePixelRatioF()](const RunContext&) {
            const QSize room = editorPreviewSize - QSize(2, 2);
            const QSize size = drawing.size.scaled(room.boundedTo(drawing.size), Qt::KeepAspectRatio);
            QImage image = drawingAsImage(drawing, 96 * ratio * size.width() / drawing.size.width());
            image.setDevicePixelRatio(ratio);
            return image;
        };
        m_job.start(work, [this](const QImage& image) { m_preview->setPixmap(QPixmap::fromImage(image)); });
    }

    Figure m_figure;
    FigureEdits m_edits;
    PrintStyle m_style;
    bool m_styleForAll = false;
    QScrollArea* m_fields = scrolling(widgetOf(columnOf({})));
    QLabel* m_preview = makeLabel({}, "sheet");
    NumberBox* m_width = nullptr;
    NumberBox* m_height = nullptr;
    Job m_job;
};

} // namespace

void openFigureEditor(QWidget* parent, Workspace& workspace, const Figure& figure)
{
    (new FigureEditor(parent, workspace, figure))->open();
}

} // namespace thymus
