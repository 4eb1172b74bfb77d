"""Certificates that are their own authority."""

from pathlib import Path

from tests.cluster.commands import run


def write_certificate(folder: Path, name: str) -> tuple[Path, Path]:
    """The files of a certificate and its key. `name` is like DNS:example.test or IP:10.0.0.1."""
    certificate, key = folder / "tls.crt", folder / "tls.key"
    kind = ("-x509", "-nodes", "-days", "2", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256")
    subject = ("-subj", "/CN=TAHEET cluster test", "-addext", f"subjectAltName={name}")
    run("openssl", "req", *kind, *subject, "-out", certificate, "-keyout", key)
    return certificate, key
