"""Load the data that a claim file names, once for each way in which it is used."""

from contextlib import suppress
from dataclasses import replace

from audit.claimfile.paper import Paper, Setting
from audit.data.sources import Access
from audit.data.table import load_tasks
from audit.engine.designs import Design
from audit.engine.options import Options
from audit.engine.study import Source, source_of
from audit.errors import DataUnavailable, InputError
from audit.model.data import Data


class Sources:
    def __init__(self, paper: Paper, options: Options) -> None:
        self._paper, self._options = paper, options
        self._loaded: dict[str, Source] = {}

    def of(self, setting: Setting, imputes: bool) -> Source:
        """By default, incomplete rows are kept only for a method that imputes."""
        key = repr((setting.data, setting.protocol, imputes))
        if key not in self._loaded:
            source = self._load(setting, "keep" if imputes else "drop")
            by_default = not imputes and setting.data.missing is None
            if by_default and source.table and source.table.dropped:
                with suppress(InputError):
                    whole = self.of(setting, imputes=True)
                    if whole.table and whole.table.dropped < source.table.dropped:
                        source = replace(source, with_incomplete_rows=whole)
            self._loaded[key] = source
        return self._loaded[key]

    def _load(self, setting: Setting, missing: str) -> Source:
        data, test_data = setting.data, setting.protocol.test_data
        data = self._completed(setting, data, missing)
        test_data = test_data and self._completed(setting, test_data, missing)
        try:
            return self._opened(setting, data, test_data, ("data",))
        except DataUnavailable as why:
            absent = str(why).replace("ID=FILE", f"{self._paper.file.id}=FILE")
        designs: tuple[Design, ...] = ()
        if data.stand_in and not test_data:
            stand_in = self._completed(setting, data.stand_in, missing)
            try:
                designs = self._opened(setting, stand_in, None, ("data", "stand_in")).designs[:1]
            except DataUnavailable as why:
                absent += f" Nor can its stand-in be had. {why}"
        return Source(data, setting.protocol, designs=designs, absent=absent)

    def _completed(self, setting: Setting, data: Data, missing: str) -> Data:
        update: dict[str, object] = {"missing": data.missing or missing}
        if data.private and (supplied := self._options.data.get(self._paper.file.id)):
            if data.target is None:
                message = "Missing key 'target'. Name the class column of the supplied file."
                raise self._paper.document.error(message, ("data",), setting.origins)
            update |= {"private": None, "stand_in": None, "file": str(supplied.resolve())}
        return data.model_copy(update=update)

    def _opened(
        self, setting: Setting, data: Data, test_data: Data | None, section: tuple[str, ...]
    ) -> Source:
        paper, options = self._paper, self._options
        try:
            tasks = load_tasks(
                data, paper.folder, Access(options.data_dir, options.allow_download), test_data
            )
            return source_of(tasks, setting.protocol, paper.file.rerun.folds, options.seed)
        except InputError as error:
            if error.at[:1] == ("test_data",):
                section = ("protocol",)
            at = error.at if error.at[:1] == ("protocol",) else (*section, *error.at)
            raise paper.document.error(str(error), at, setting.origins) from None
