"""The Secrets that cert-manager makes from a file of Issuers and Certificates, by its documented defaults."""

import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from tests.chart.rendering import Objects, load_all

PURPOSES = {"server auth": ExtendedKeyUsageOID.SERVER_AUTH, "client auth": ExtendedKeyUsageOID.CLIENT_AUTH}
PEM = serialization.Encoding.PEM


def issue(text):
    """Each Secret's files, by the Secret's name."""
    objects, issued, secrets = Objects(load_all(text)), {}, {}
    for spec in (each["spec"] for each in objects.of("Certificate")):
        issuer = objects.named("Issuer", spec["issuerRef"]["name"])["spec"]
        authority = None if "selfSigned" in issuer else issued[issuer["ca"]["secretName"]]
        certificate, key = issued[spec["secretName"]] = _signed(spec, authority)
        private = key.private_bytes(
            PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )
        secrets[spec["secretName"]] = {
            "tls.crt": certificate.public_bytes(PEM).decode(),
            "tls.key": private.decode(),
            "ca.crt": (authority[0] if authority else certificate).public_bytes(PEM).decode(),
        }
    return secrets


def _signed(spec, authority):
    key = rsa.generate_private_key(65537, 2048)
    subject = x509.Name(
        [x509.NameAttribute(NameOID.COMMON_NAME, spec["commonName"])] if "commonName" in spec else []
    )
    issuer, signer = (authority[0].subject, authority[1]) if authority else (subject, key)
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    is_ca, usages = spec.get("isCA", False), spec.get("usages", ["digital signature", "key encipherment"])
    uses = dict.fromkeys(
        [
            "content_commitment",
            "data_encipherment",
            "key_agreement",
            "crl_sign",
            "encipher_only",
            "decipher_only",
        ],
        False,
    ) | {name.replace(" ", "_"): name in usages for name in ("digital signature", "key encipherment")}
    builder = (
        x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        .add_extension(x509.BasicConstraints(ca=is_ca, path_length=None), True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False)
    )
    if is_ca or any(uses.values()):
        builder = builder.add_extension(x509.KeyUsage(key_cert_sign=is_ca, **uses), True)
    if names := spec.get("dnsNames"):
        builder = builder.add_extension(
            x509.SubjectAlternativeName(map(x509.DNSName, names)), not len(subject)
        )
    if purposes := [PURPOSES[usage] for usage in usages if usage in PURPOSES]:
        builder = builder.add_extension(x509.ExtendedKeyUsage(purposes), False)
    return builder.sign(signer, hashes.SHA256()), key
