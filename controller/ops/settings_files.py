"""The files that a machine needs beside its data, as a backup holds them."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from controller.house import code_file, rule_file
from controller.house.certificates import HOUSE_CA
from controller.house.toml_file import read_toml
from controller.problem import Problem
from controller.server.settings import ServerSettings, server_settings_from
from controller.storage.postgres import files_named_in
from controller.table.settings import Settings, settings_from
from drivers.code_reader import Codes

SETTINGS, ELSEWHERE, SUMS = "settings", "elsewhere", "settings.sha256"


def copy_settings(config: Path, settings: Settings | ServerSettings, backup: Path) -> None:
    """Copies those files into a backup.

    SETTINGS is laid out as the folder of `config` is. ELSEWHERE has any other file, under its full path.
    """
    sums = []
    home = _plain(settings.folder)
    for path in dict.fromkeys(map(_plain, (config, *_named_by(config, settings)))):
        is_at_home = path.is_relative_to(home)
        place = Path(SETTINGS, path.relative_to(home)) if is_at_home else Path(ELSEWHERE, *path.parts[1:])
        (backup / place.parts[0]).mkdir(mode=0o700, exist_ok=True)
        (backup / place).parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copy(path, backup / place)
        except OSError as error:
            raise Problem(f"No backup was made, since {path} cannot be copied: {error.strerror}.") from None
        sums.append(f"{hashlib.sha256((backup / place).read_bytes()).hexdigest()}  {place}\n")
    (backup / SUMS).touch(mode=0o600)
    (backup / SUMS).write_text("".join(sums), "utf-8")


def _named_by(config: Path, settings: Settings | ServerSettings) -> Iterator[Path]:
    for certificate in settings.certificates:
        yield from filter(None, (certificate.path, certificate.private_key))
    if isinstance(settings, ServerSettings):
        server = settings.file.server
        yield from rule_file.files_of(server.rules, config)
        if (settings.folder / HOUSE_CA).exists():
            yield settings.folder / HOUSE_CA  # No setting names it, and no table can be invited without it.
        if server.database:
            yield from files_named_in(server.database).values()
        return
    file = settings.file
    yield from rule_file.files_of(file.table.rules, config)
    if isinstance(file.reader, Codes) and file.reader.codes not in code_file.SHIPPED:
        yield settings.folder / file.reader.codes
    if file.link:
        yield settings.folder / file.link.key_file


def _plain(path: Path) -> Path:
    """A full path. Unlike `resolve`, it leaves a link its own name, which is the one that the settings use."""
    return Path(os.path.normpath(path.absolute()))


def settings_in(path: Path) -> Settings | ServerSettings:
    """Reads a settings file that may be a table's or a server's."""
    content = read_toml(path)
    return server_settings_from(content, path) if "server" in content else settings_from(content, path)


def data_folder(given: Path) -> Path:
    """Refuses a folder that has only the settings, as /etc/uth-table has. A command would act there on nothing."""
    has_data = any(given.glob("*.db"))
    for config in () if has_data else filter(os.path.isfile, (given / "jackpot.toml", given / "table.toml")):
        if (site := settings_in(config).site).folder is None or site.folder.resolve() != given.resolve():
            raise Problem(
                f"{given} holds settings, and their data is elsewhere. Give --config {config} in place of --data."
            )
    return given
