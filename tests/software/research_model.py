"""MQQ, PMI+ and MPPK on plain integers, as their pages describe them. It shares no code."""

import hashlib
import math


class Stream:
    def __init__(self, label, secret, size=1 << 19):
        self.bytes, self.place = hashlib.shake_256(label.encode() + secret).digest(size), 0

    def bits(self, count):
        start, self.place = self.place, self.place + (count + 7) // 8
        assert self.place <= len(self.bytes)
        return number(self.bytes[start : self.place]) % (1 << count)

    def until(self, draw, accept):
        while not accept(value := draw()):
            pass
        return value


def number(data):
    return int.from_bytes(data, "little")


def encoded(value, bits):
    return value.to_bytes((bits + 7) // 8, "little")


def cut(value, width, count):
    digits = f"{value:0{width * count}b}"[::-1]
    return [int(digits[i * width : (i + 1) * width][::-1], 2) for i in range(count)]


def packed(values, width):
    return int("".join(f"{value:0{width}b}" for value in reversed(values)), 2)


def rank(vectors):
    basis = []
    for vector in vectors:
        for other in basis:
            vector = min(vector, vector ^ other)
        if vector:
            basis.append(vector)
    return len(basis)


def by_rows(rows, x):
    return sum((row & x).bit_count() % 2 << i for i, row in enumerate(rows))


def power(base, exponent, modulus):
    """Square and multiply, in GF(2)[x] modulo `modulus`."""

    def times(a, b):
        product = 0
        for digit in f"{b:b}":
            product = min(product << 1, product << 1 ^ modulus) ^ a * int(digit)
        return product

    result = 1
    for digit in f"{exponent:b}":
        result = times(times(result, result), base if digit == "1" else 1)
    return result


class Map:
    def __init__(self, n, m, quadratic=False):
        pairs = [(i, i) for i in range(n)]
        if quadratic:
            pairs += [(i, (i + d) % n) for d in range(1, n // 2) for i in range(n)]
            pairs += [(i, i + n // 2) for i in range(n // 2)]
        self.monomials = [0] + [1 << i | 1 << j for i, j in pairs]
        self.m, self.bits = m, m * len(self.monomials)

    def load(self, value):
        self.value, self.columns = value, cut(value, self.m, len(self.monomials))
        return self

    def __call__(self, x):
        y = 0
        for monomial, column in zip(self.monomials, self.columns, strict=True):
            if x & monomial == monomial:
                y ^= column
        return y


def dobbertin(z):
    return power(z, 129, 0x201B) ^ power(z, 3, 0x201B) ^ z


class Mqq:
    DOBBERTIN_BITS = (0, 1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 35, 40)
    # The paper's numbering, less one, for symbols 2 to 32.
    SCHEDULE = [0, 1] * 4 + [2 + (i + 2) % 6 for i in range(10, 33)]

    def __init__(self, seed):
        stream = Stream("mqq160", seed)
        self.t_rows, self.s_columns = (self.matrix(stream, 160) for _ in range(2))
        self.products = [self.quasigroup(stream, index < 2) for index in range(8)]
        words = [
            packed([row.index(y) for row in product], 5)
            for product in self.products
            for y in range(32)
        ]
        self.raw = encoded(packed(self.t_rows + self.s_columns + words, 160), 92160)

    @staticmethod
    def matrix(stream, n):
        return stream.until(lambda: cut(stream.bits(n * n), n, n), lambda rows: rank(rows) == n)

    def quasigroup(self, stream, one_linear):
        def draw():
            bits, c = stream.bits(30), cut(stream.bits(25), 5, 5)
            forms = [[0] * 4 for _ in range(5)]
            for s in range(5):
                for i in range(s):
                    bits, forms[s][i] = divmod(bits, 1 << s)
            return [packed(form, 4) for form in forms], [1, *c[1:]] if one_linear else c

        def has_its_type(drawn):
            forms, c = drawn
            mix = Map(5, 16).load(packed([0, *forms], 16))
            return rank(c) == 5 and all(rank(cut(mix(row), 4, 4)) == 4 for row in c[one_linear:])

        forms, c = stream.until(draw, has_its_type)
        a, b = self.matrix(stream, 5), self.matrix(stream, 5)
        a0, b0, c0 = cut(stream.bits(32), 5, 3)
        rows = [cut(form, 4, 4) for form in forms]

        def product(left, right):
            u, v = by_rows(a, left) ^ a0, by_rows(b, right) ^ b0
            return by_rows(c, u ^ v ^ by_rows([by_rows(form, v) for form in rows], u)) ^ c0

        return [[product(left, right) for right in range(32)] for left in range(32)]

    def is_pair(self, plaintext, ciphertext):
        """Whether T^-1 of the ciphertext is the central map of a block that S^-1 takes back."""
        y = by_rows(self.t_rows, ciphertext)
        image = sum((y >> bit & 1) << k for k, bit in enumerate(self.DOBBERTIN_BITS))
        x = cut(solve(self.s_columns, plaintext), 5, 32)
        rest = [self.products[q][x[i]][x[i + 1]] for i, q in enumerate(self.SCHEDULE)]
        central = packed([x[0], *rest], 5)
        z = sum((central >> bit & 1) << k for k, bit in enumerate(self.DOBBERTIN_BITS))
        others = ~sum(1 << bit for bit in self.DOBBERTIN_BITS)
        return (central & others, dobbertin(z)) == (y & others, image)


def solve(columns, target):
    """The x whose columns add up to the target."""
    n, basis = len(columns), []
    for vector in [column << n | 1 << i for i, column in enumerate(columns)] + [target << n]:
        for other in basis:
            vector = min(vector, vector ^ other)
        basis.append(vector)
    return basis[-1]


class Pmi:
    SETS = (
        ("pmi84", (84, 4, 14, 1 << 84 | 1 << 5 | 1)),
        ("pmi136", (136, 8, 18, 1 << 136 | 1 << 5 | 1 << 3 | 1 << 2 | 1)),
    )

    def __init__(self, name, seed):
        self.n, self.theta, self.a, self.modulus = n, _, a, _ = dict(self.SETS)[name]
        stream = Stream(name, seed)

        def affine(shape):
            return stream.until(
                lambda: shape.load(stream.bits(shape.bits)),
                lambda drawn: rank(drawn.columns[1:]) == drawn.m,
            )

        maps = [affine(Map(n + a, n + a)), affine(Map(n, n)), affine(Map(n, 6))]
        maps += [s.load(stream.bits(s.bits)) for s in (Map(6, n, True), Map(n, a, True))]
        self.l1_inverse, self.l2_inverse, self.z, self.g, self.q = maps
        value = self.bits = 0
        for part in maps:
            value, self.bits = value | part.value << self.bits, self.bits + part.bits
        self.raw = encoded(value, self.bits)

    def hidden(self, plaintext):
        constant, *columns = self.l2_inverse.columns
        return solve(columns, plaintext ^ constant)

    def is_pair(self, plaintext, ciphertext):
        u = self.hidden(plaintext)
        w = power(u, 2**self.theta + 1, self.modulus) ^ self.g(self.z(u))
        return self.l1_inverse(ciphertext) == w | self.q(u) << self.n


P = 2**64 - 59


def element(stream):
    return stream.until(lambda: stream.bits(64), lambda word: 0 < word < P)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def words(values, size):
    return b"".join(value.to_bytes(size, "little") for value in values)


class Mppk:
    def __init__(self, name, seed):
        self.n, self.degree, self.m = n, degree, m = [int(digit) for digit in name[4:]]
        stream = Stream(name, seed, 4096)
        # A shared root, which would be drawn again, has the probability 2^-64.
        self.f, self.h = f, h = [[element(stream) for _ in range(degree + 1)] for _ in range(2)]
        self.c = c = [[element(stream) for _ in range(m)] for _ in range(n + 1)]
        t, r0, rn = stream.until(
            lambda: (stream.bits(136) | 1 << 135 | 1, stream.bits(135), stream.bits(135)),
            lambda drawn: math.gcd(drawn[0], drawn[1] * drawn[2]) == 1,
        )
        self.middle = [
            [
                [
                    sum(p[k] * c[i - k][j] for k in range(degree + 1) if 0 <= i - k <= n) % P
                    for j in range(m)
                ]
                for i in range(1, n + degree)
            ]
            for p in (f, h)
        ]
        self.ends = [r0 * x % t for x in c[0]], [rn * x % t for x in c[n]]
        self.raw = words(f + h, 8) + words([t, r0, rn], 17)
        entries = [x for rows in self.middle for row in rows for x in row]
        self.public = words(entries, 8) + words(self.ends[0] + self.ends[1], 17)

    def segment(self, s, v):
        w = [x * s ** (self.n + self.degree) % P for x in v]
        middle = [sum(dot(r, v) * s**i for i, r in enumerate(rows, 1)) % P for rows in self.middle]
        return words(middle, 8) + words([dot(self.ends[0], v), dot(self.ends[1], w)], 26)

    def encapsulate(self, seed, first=None, first_noise=None):
        """The sender may also choose the first element and its noise."""
        stream = Stream("MPPK encapsulation", seed, 4096)
        elements = [element(stream) for _ in range(4)]
        elements[0] = first or elements[0]
        message = words(elements, 8)
        if self.degree == 2:
            elements.append(Stream("MPPK check", message, 8).bits(63) + 1)
        noise = [[element(stream) for _ in range(self.m)] for _ in elements]
        noise[0] = first_noise or noise[0]
        segments = map(self.segment, elements, noise)
        return Stream("MPPK key", message, 32).bytes, b"".join(segments)
