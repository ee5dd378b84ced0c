"""DER and PEM put together by hand, to hold the library's against."""

import base64
import textwrap

from offlattice import load_private_key, load_public_key

SHARED = "1.2.840.113556.1.8000.2554.35228.64387.53574.17320.45671.13330548.3991521"
# In the order of their identifiers.
ISO_SETS = [
    f"mceliece{size}{form}"
    for size in (460896, 6688128, 6960119, 8192128)
    for form in ("", "f", "pc", "pcf")
]


def der(tag, *parts):
    body = b"".join(parts)
    if len(body) < 128:
        return bytes([tag, len(body)]) + body
    length = len(body).to_bytes((len(body).bit_length() + 7) // 8)
    return bytes([tag, 128 + len(length)]) + length + body


def algorithm(dotted, *parameters):
    first, second, *rest = map(int, dotted.split("."))
    arcs = bytes(
        arc >> shift & 127 | (128 if shift else 0)
        for arc in (40 * first + second, *rest)
        for shift in (28, 21, 14, 7, 0)
        if arc >> shift or not shift
    )
    return der(0x30, der(6, arcs), *parameters)


MAYO1_R2 = algorithm("1.3.9999.8.1.3")


def spki(key, identifier=MAYO1_R2):
    return der(0x30, identifier, der(3, b"\0", key))


def pkcs8(key, identifier=MAYO1_R2, public=None):
    version, attached = (b"\0", b"") if public is None else (b"\1", der(0x81, b"\0", public))
    return der(0x30, der(2, version), identifier, der(4, der(4, key)), attached)


def pem(label, data, width=64):
    lines = textwrap.wrap(base64.b64encode(data).decode(), width)
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"])


def private_of(data, **options):
    key = load_private_key(data, **options)
    return key.scheme.name, key.private_bytes_raw()


def public_of(data, **options):
    key = load_public_key(data, **options)
    return key.scheme.name, key.public_bytes_raw()
