"""A certificate authority for tests."""

import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, folder, name="authority"):
        self.folder = folder / name
        self.folder.mkdir()
        self._key, self._name = ec.generate_private_key(ec.SECP256R1()), _named(name)
        self.file = self.folder / "ca.crt"
        self.file.write_bytes(self._sign(self._name, self._key, x509.BasicConstraints(True, None)))

    def issue(self, dns_name):
        """The files of a certificate and of its key."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate, key_file = self.folder / f"{dns_name}.crt", self.folder / f"{dns_name}.key"
        names = x509.SubjectAlternativeName([x509.DNSName(dns_name)])
        certificate.write_bytes(self._sign(_named(dns_name), key, names))
        key_file.write_bytes(
            key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return certificate, key_file

    def _sign(self, subject, key, extension):
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        builder = x509.CertificateBuilder(
            self._name, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        return builder.add_extension(extension, False).sign(self._key, hashes.SHA256()).public_bytes(PEM)


def _named(name):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
