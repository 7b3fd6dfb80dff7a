"""The certificates that a settings file names, and when each needs a technician."""

import ssl
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from controller.house.sections import SecureWeb, Web
from controller.problem import Problem

if TYPE_CHECKING:
    from cryptography import x509

HOUSE_CA = "house-ca.pem"
WARNING_PERIOD = timedelta(days=30)


class Validity(NamedTuple):
    starts_at: datetime
    expires_at: datetime


@dataclass(frozen=True)
class Certificate:
    """The file that a `setting` names.

    One that is served has a `private_key`, which may be in the same file, and the `names` by which it is reached.
    """

    setting: str
    path: Path
    private_key: Path | None = None
    names: tuple[str, ...] = ()

    def validity(self) -> Validity:
        """The time in which all that the file holds is valid. Raises a Problem if it cannot be used."""
        chain = self._chain()
        if self.private_key:
            self.load_into(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        return Validity(
            max(each.not_valid_before_utc for each in chain), min(each.not_valid_after_utc for each in chain)
        )

    def warning(self, now: datetime) -> str | None:
        try:
            starts_at, expires_at = self.validity()
        except Problem as problem:
            return str(problem)
        if now < starts_at:
            return f"{self._name} is not valid until {starts_at:%Y-%m-%d %H:%M} UTC. Check this machine's clock."
        if lacking := self._names_not_covered():
            return f"{self._name} is not valid for {lacking[0]}, which is in other_names. Issue it for every name."
        return expiry_warning(self._name, expires_at, now)

    def strictness_warning(self) -> str | None:
        """The warning for a CA that works until the day when its table moves to Debian 13, if this is one."""
        from cryptography import x509

        for each in self._chain():
            kinds = {type(extension.value): extension.value for extension in each.extensions}
            if getattr(kinds.get(x509.BasicConstraints), "ca", False) and x509.KeyUsage not in kinds:
                return f"{self._name} has a CA with no key usage, which Python 3.13 refuses. Make a new one."
        return None

    def is_the_one_in(self, pem: str) -> bool:
        from cryptography import x509

        return self._chain()[0] == x509.load_pem_x509_certificate(pem.encode())

    def as_pem(self) -> str:
        """The file's certificates, without any private key that is beside them."""
        from cryptography.hazmat.primitives.serialization import Encoding

        return "".join(each.public_bytes(Encoding.PEM).decode() for each in self._chain())

    def load_into(self, context: ssl.SSLContext) -> None:
        try:
            context.load_cert_chain(self.path, self.private_key, password="")
        except OSError as error:
            cause = "it does not fit the certificate" if isinstance(error, ssl.SSLError) else error.strerror
            raise Problem(f"{self._name} cannot be used with its private key: {cause}. Check both files.") from None

    @property
    def _name(self) -> str:
        return f"{self.setting} ({self.path.name})"

    def _names_not_covered(self) -> list[str]:
        from cryptography import x509

        extensions = [extension.value for extension in self._chain()[0].extensions]
        listed = [name for each in extensions if isinstance(each, x509.SubjectAlternativeName) for name in each]
        covered = {str(name.value).lower() for name in listed}
        # A star stands for the first label of a name.
        return [name for name in self.names if not covered & {name.lower(), f"*.{name.lower().partition('.')[2]}"}]

    def _chain(self) -> "list[x509.Certificate]":
        from cryptography import x509  # Only a machine with a certificate need spend the memory.

        try:
            return x509.load_pem_x509_certificates(self.path.read_bytes())
        except OSError as error:
            raise Problem(f"{self._name} cannot be read: {error.strerror}. Check the path.") from None
        except ValueError:
            raise Problem(f"{self._name} holds no certificate in PEM form. Check the file.") from None


def expiry_warning(name: str, expires_at: datetime, now: datetime) -> str | None:
    if expires_at - now > WARNING_PERIOD:
        return None
    return f"{name} {'expires' if now < expires_at else 'expired'} on {expires_at:%Y-%m-%d at %H:%M} UTC. Renew it."


def served_by(section: str, web: Web | None, folder: Path) -> Certificate | None:
    if not (isinstance(web, SecureWeb) and web.certificate):
        return None
    private_key = folder / (web.private_key or web.certificate)
    return Certificate(f"{section}.certificate", folder / web.certificate, private_key, web.other_names)
