"""One run of `send` over every series in the settings."""

import datetime
import logging
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from riskbrief.analysis.errors import InputError
from riskbrief.report.config import Config, ConfigFile
from riskbrief.report.config.mail import MailSettings
from riskbrief.report.delivery.dispatch import Dispatch, command_to_send, outstanding
from riskbrief.report.delivery.incidents import WHOLE_STEP, Observation
from riskbrief.report.delivery.operator import tell_operator
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.status import marks, staleness
from riskbrief.report.editions.store import store_of
from riskbrief.report.errors import Exit, diagnose, exit_status
from riskbrief.report.naming import named_series

if TYPE_CHECKING:
    from riskbrief.report.delivery.smtp import SmtpClient

log = logging.getLogger(__name__)

NO_SERIES = ""


@dataclass(frozen=True)
class SendRequest:
    series: str
    config: Config
    named: Edition | None = None  # else the latest


@dataclass
class Sender:
    file: ConfigFile
    out: Path
    dry_run: bool = False
    as_of: datetime.date | None = None
    _smtp: "SmtpClient | None" = None
    _seen: list[Observation] = field(default_factory=list)

    def configs(self) -> list[Config]:
        """Every series' settings. A mistake stops the whole job, so the operator is told if `[mail]` is sound."""
        try:
            return named_series(self.file, self.out)
        except InputError as error:
            if not self.dry_run:
                seen = Observation(NO_SERIES, "settings", {WHOLE_STEP: str(error)})
                tell_operator(self.out, {NO_SERIES: self._shared_mail()}, [seen])
            raise

    def _shared_mail(self) -> MailSettings:
        with suppress(InputError):
            return ConfigFile(self.file.path, {"mail": self.file.shared.get("mail", {})}, []).common.mail
        return MailSettings()

    def send(self, requests: Sequence[SendRequest]) -> list[Exit]:
        with ExitStack() as self._closing:
            statuses = [self._attempt(request) for request in requests if request.config.mail.delivers]
            routes = {request.series: request.config.mail for request in requests} | {NO_SERIES: self._shared_mail()}
            seen = [*self._seen, Observation(NO_SERIES, "settings", {})]
            told = self.dry_run or tell_operator(self.out, routes, seen, self._smtp)
        return [*statuses, Exit.DONE if told else Exit.FAILED]

    def _smtp_client(self) -> "SmtpClient":
        from riskbrief.report.delivery.smtp import SmtpClient

        self._smtp = self._smtp or self._closing.enter_context(SmtpClient())
        return self._smtp

    def _is_stale(self, request: SendRequest, edition: Edition) -> bool:
        stale = staleness(edition, request.config.data.late_days, self.as_of)
        self._seen.append(Observation.of(request.series, "data", stale))
        if stale:
            log.error(
                "%s: %s. Its last edition is sent only by name: %s", request.series, stale, command_to_send(edition)
            )
        return bool(stale)

    def _attempt(self, request: SendRequest) -> Exit:
        store = store_of(self.out, request.series)
        if not (edition := request.named or store.latest()):  # the build has told the operator why
            log.error("%s: nothing is sent, as there is no edition in %s", request.series, store.folder)
            return Exit.WRONG_INPUT
        if edition.manifest.is_backtest if request.named else store.holds_backtests():
            log.error("%s is a backtest of outside forecasts, not a daily report, so it is never sent", edition.folder)
            return Exit.WRONG_INPUT
        dispatch = Dispatch(
            edition, request.config.mail, self.out, self._smtp_client, request.named is not None, self.dry_run
        )
        try:
            if not request.named and self._is_stale(request, edition):
                return Exit.STALE
            status = _deliver(dispatch)
            is_daily_work = not marks(edition.manifest) and (not request.named or edition == store.latest())
        except Exception as error:  # one bad series does not stop the others
            dispatch.problems[WHOLE_STEP], status, is_daily_work = (
                diagnose(error),
                exit_status(error),
                not request.named,
            )
        for problem in dispatch.problems.values():
            log.error("%s: %s", request.series, problem)
        if is_daily_work:
            self._seen.append(Observation(request.series, "send", dispatch.problems))
        return status


def _deliver(dispatch: Dispatch) -> Exit:
    edition, manifest = dispatch.edition, dispatch.edition.manifest
    if outstanding(edition, dispatch.mail, dispatch.out):
        if marks(manifest) and not dispatch.named:
            held = f"{manifest.series} {edition.name} is marked {' and '.join(marks(manifest))}"
            log.warning("%s, so it is sent only by name: %s", held, command_to_send(edition))
            return Exit.STALE if manifest.stale_days else Exit.DONE
        dispatch.run()
    if not dispatch.delivered and not dispatch.problems:
        log.info("%s %s: nothing to send", manifest.series, edition.name)
    return Exit.FAILED if dispatch.problems else Exit.DONE
