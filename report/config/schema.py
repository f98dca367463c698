"""What the settings file may hold."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.models import MODELS
from riskbrief.analysis.settings import DoubtSettings, ForecastSettings, ReportSettings, Settings, StudySettings
from riskbrief.report.config.mail import MailSettings
from riskbrief.report.config.stress import LimitConfig, ScenarioConfig, check_entries
from riskbrief.report.errors import suggestion
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.request import DataSettings, FredSettings, Location, Section

OPTIONAL_CHAPTERS = tuple(dict.fromkeys(name for each in LAYOUTS.values() for name in each.body + each.appendices))


class ReportConfig(ReportSettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    logo: Annotated[
        Location | None, Meta(description="PNG, JPEG or SVG file, shown beside the title", examples=["logo.png"])
    ] = None
    templates: Annotated[
        Location | None,
        Meta(description="Folder of templates that replace those of the same name", examples=["my-templates"]),
    ] = None
    quarto: Annotated[
        Location | None, Meta(description="The Quarto program to render with", examples=["/opt/quarto/bin/quarto"])
    ] = None

    def __post_init__(self) -> None:
        if self.position == 0:
            raise ValueError("position is zero; give its value, negative for a short, or leave it out")
        for name in self.chapters or ():
            if not any(name in layout.chapters for layout in LAYOUTS.values()):
                raise ValueError(f"there is no chapter {name!r}{suggestion(name, OPTIONAL_CHAPTERS)}")


class StudyConfig(StudySettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Unlike what an edition has stored, a settings file may hold no unknown name."""


class ForecastConfig(ForecastSettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        if self.model not in (choices := MODELS[1:]):
            raise ValueError(f"there is no model {self.model!r} for page one; choose from {', '.join(choices)}")


class DoubtConfig(DoubtSettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A misspelt name would leave a doubt unsettled."""


class Config(Section, frozen=True, kw_only=True):
    """Everything about one series."""

    report: ReportConfig = ReportConfig()
    data: DataSettings = DataSettings()
    book: BookSettings = BookSettings()
    forecast: ForecastConfig = ForecastConfig()
    study: StudyConfig = StudyConfig()
    doubts: DoubtConfig = DoubtConfig()
    fred: FredSettings = FredSettings()
    mail: MailSettings = MailSettings()
    stress: tuple[ScenarioConfig, ...] = ()
    limit: tuple[LimitConfig, ...] = ()

    def __post_init__(self) -> None:
        if self.report.limit is not None and self.report.position is None and not self.data.is_book:
            raise ValueError("report: limit is a sum of money, so it needs a position")
        check_entries(self.stress, self.limit, self.report, is_book=self.data.is_book)

    @property
    def settings(self) -> Settings:
        """The part that is stored with an edition."""
        return msgspec.convert(msgspec.to_builtins(self), Settings)


# The parts of the settings that are lists of entries, such as [[stress]], with the type of one entry.
ENTRIES: dict[str, type[msgspec.Struct]] = {"stress": ScenarioConfig, "limit": LimitConfig}
TABLES: dict[str, type[msgspec.Struct]] = {
    field.encode_name: field.type for field in msgspec.structs.fields(Config) if field.name not in ENTRIES
}


def choices_in(schema: dict[str, Any]) -> list[str]:
    """The values to which a setting's JSON Schema limits it, if it does."""
    return [choice for option in schema.get("anyOf", [schema]) for choice in option.get("enum", [])]
