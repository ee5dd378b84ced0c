"""Encrypted PKCS#8, held against OpenSSL's through pyca/cryptography and `hashlib`."""

import hashlib
import textwrap

import pytest
from cryptography.hazmat.primitives import padding, serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import offlattice
from offlattice import InvalidKey, PassphraseRequired, WrongPassphrase, load_private_key

from .encodings import algorithm, der, pem, pkcs8, private_of

SEED = bytes(range(100, 124))
KEY = offlattice.scheme("mayo1-r2").from_seed(SEED)
PASSWORD = "sésame".encode()
SALT, IV = bytes(range(16)), bytes(range(16, 32))
AES_256_CBC = algorithm("2.16.840.1.101.3.4.1.42", der(4, IV))
HMAC_SHA256 = algorithm("1.2.840.113549.2.9", der(5))


def integer(value):
    return der(2, value.to_bytes(value.bit_length() // 8 + 1))


def scrypt(n, r, p, *length):
    numbers = map(integer, (n, r, p, *length))
    return algorithm("1.3.6.1.4.1.11591.4.11", der(0x30, der(4, SALT), *numbers))


def pbkdf2(iterations, hmac=HMAC_SHA256):
    return algorithm("1.2.840.113549.1.5.12", der(0x30, der(4, SALT), integer(iterations), hmac))


def encrypted(kdf, key=bytes(32), plain=b"", cipher=AES_256_CBC):
    padder = padding.PKCS7(128).padder()
    blocks = padder.update(plain) + padder.finalize()
    data = Cipher(algorithms.AES(key), modes.CBC(IV)).encryptor().update(blocks)
    return der(0x30, algorithm("1.2.840.113549.1.5.13", der(0x30, kdf, cipher)), der(4, data))


def under_scrypt(plain, n=4, r=1, p=1):
    key = hashlib.scrypt(PASSWORD, salt=SALT, n=n, r=r, p=p, dklen=32)
    return encrypted(scrypt(n, r, p), key, plain)


CHEAP = under_scrypt(pkcs8(SEED))


def test_what_is_written_and_that_it_reads_back():
    requests = []
    written = KEY.to_pem(password="sésame", rng=lambda n: requests.append(n) or SALT + IV)
    expected = under_scrypt(KEY.to_der(), 2**14, 8, 5)
    assert (written.decode(), requests) == (pem("ENCRYPTED PRIVATE KEY", expected), [32])
    assert private_of(written, password=PASSWORD) == ("mayo1-r2", SEED)


def test_each_file_has_its_own_salt():
    first, second = (KEY.to_der(password=PASSWORD, layout="bouncycastle") for _ in range(2))
    assert first != second and len(first) < 200 and SEED not in first
    assert load_private_key(first, bytearray(PASSWORD)).private_bytes_raw() == SEED


def test_a_file_from_pyca_opens():
    file = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(PASSWORD),
    )
    with pytest.raises(InvalidKey, match="an elliptic-curve key"):
        load_private_key(file, PASSWORD)


def test_pbkdf2_is_read():
    key = hashlib.pbkdf2_hmac("sha256", PASSWORD, SALT, 2048)
    assert private_of(encrypted(pbkdf2(2048), key, pkcs8(SEED)), password=PASSWORD)[1] == SEED


def test_every_spelling():
    text = pem("ENCRYPTED PRIVATE KEY", CHEAP)
    windows = textwrap.indent(text, "  ").replace("\n", "\r\n").encode("utf-16")
    for file in (CHEAP, CHEAP.hex(), text, windows, KEY.public_key().to_pem().decode() + text):
        assert private_of(file, password="sésame", scheme="mayo1-r2") == ("mayo1-r2", SEED)
        with pytest.raises(PassphraseRequired, match="protected by a passphrase"):
            load_private_key(file)
    with pytest.raises(InvalidKey, match="private key where a public key belongs"):
        offlattice.load_public_key(text)
    with pytest.raises(InvalidKey, match="not of mayo1-r3"):
        load_private_key(text, PASSWORD, scheme="mayo1")


def test_every_wrong_passphrase_is_called_wrong():
    for number in range(2000):  # some leave valid padding
        with pytest.raises(WrongPassphrase, match="passphrase is wrong"):
            load_private_key(CHEAP, str(number))


def test_no_cut_file_loads_even_when_cut_to_the_length_of_a_raw_key():
    for end in range(len(CHEAP)):
        with pytest.raises(InvalidKey):
            load_private_key(CHEAP[:end], PASSWORD, scheme="mayo1-r2")
    with pytest.raises(PassphraseRequired):
        load_private_key(CHEAP[:24], scheme="mayo1-r2")


REFUSED = [
    (encrypted(scrypt(2**19, 8, 1)), "256 MiB"),
    (encrypted(scrypt(2**63, 2**15, 2**15)), "cost too much"),
    (encrypted(scrypt(2**18, 8, 9)), "cost too much"),
    (encrypted(scrypt(2, 2**11, 2**11)), "cost too much"),
    (encrypted(pbkdf2(2**24 + 1)), "cost too much"),
    *((encrypted(scrypt(n, 8, 1)), "impossible") for n in (0, 1, 3)),
    (encrypted(scrypt(4, 0, 1)), "impossible"),
    (encrypted(scrypt(4, 1, 0)), "impossible"),
    (encrypted(scrypt(4, 1, 1, 16)), "impossible"),
    (encrypted(pbkdf2(0)), "impossible"),
    (encrypted(pbkdf2(1, b"")), "does not read"),
    (encrypted(pbkdf2(1), cipher=algorithm("1.2.840.113549.3.7", der(4, bytes(8)))), "not read"),
    (der(0x30, algorithm("1.2.840.113549.1.12.1.3", der(0x30)), der(4)), "does not read"),
    (under_scrypt(CHEAP), "damaged"),
    (KEY.to_pem(), "not encrypted"),
]


@pytest.mark.parametrize(("file", "reason"), REFUSED, ids=[reason for _, reason in REFUSED])
def test_refusals_say_why(file, reason):
    with pytest.raises(InvalidKey, match=reason):
        load_private_key(file, PASSWORD)


@pytest.mark.parametrize("password", ["", b"", 1234, "\ud800"])
def test_what_is_no_password_writes_no_key(password):
    with pytest.raises(offlattice.InputError):
        KEY.to_pem(password=password)
